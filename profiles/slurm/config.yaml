# Rules state their own memory, time and GPUs. Add your site's account and partition, here or as flags:
# --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
cores: 8 # The most that one submission asks for.
local-cores: 2 # Downloads run on the login node.
retries: 2 # The second try gets twice the memory and time, the third three times.
latency-wait: 60
keep-going: true

# A group fails as a whole, so it holds only jobs that need each other anyway.
groups:
  - summary=report
  - report=report
  - provenance=report
