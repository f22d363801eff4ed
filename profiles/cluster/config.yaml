# Any scheduler with a submit command. This one is Grid Engine's; docs/running.md has others.
# Snakemake fills in {threads} and {resources.NAME}, and appends the job's script.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -terse -cwd -V -pe smp {threads} -l h_rt=0:{resources.runtime}:0,mem_free={resources.mem_mb}M
cluster-generic-cancel-cmd: qdel
default-resources: [gpu=0] # So that the command may name {resources.gpu} for every job.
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
