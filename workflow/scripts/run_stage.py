import sys
from pathlib import Path

# The package beside this script, whose code the rules fingerprint, goes before any installed one.
sys.path.insert(0, str(Path(__file__).parent))

from oncoprior.stages.job import run_job

job = snakemake  # noqa: F821
arguments = dict([*job.input.items(), *job.output.items(), *job.params.items()])
run_job(job.rule, arguments, Path(job.log[0]), job.threads, job.resources.get("jobs_per_gpu", 0))
