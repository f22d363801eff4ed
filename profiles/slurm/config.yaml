# Rules state their own memory, time and GPUs. Add your site's account and partition, here or as flags:
# --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
cores: 8 # The most that one submission asks for.
local-cores: 2 # Downloads run on the login node.
retries: 2 # The second try gets twice the memory and time, the third three times.
latency-wait: 60
keep-going: true

# These jobs take seconds, so several share a submission.
groups:
  - sample_sheet=sheets
  - library=libraries
  - intersect=intersections
  - graphs=graphs
  - splits=splits
  - fuse=scores
  - evaluate=scores
  - summary=report
  - report=report
  - provenance=report
group-components: [sheets=8, libraries=8, intersections=8, graphs=4, splits=4]
