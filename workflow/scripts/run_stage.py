import gc
import sys
from pathlib import Path

# The package beside this script, whose code the rules fingerprint, goes before any installed one.
sys.path.insert(0, str(Path(__file__).parent))

from oncoprior.runtime.job import run_job

job = snakemake  # noqa: F821
arguments = dict([*job.input.items(), *job.output.items(), *job.params.items()])
# Sweeping the many objects that torch and pandas create on import would take a third of a short job.
gc.set_threshold(50_000)
run_job(job.rule, arguments, Path(job.log[0]), job.threads, job.resources.get("jobs_per_gpu", 0))
gc.freeze()
