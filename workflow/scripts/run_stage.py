from oncoprior.stages.job import run_job

job = snakemake  # noqa: F821
run_job(dict([*job.input.items(), *job.output.items(), *job.params.items()]), job.log[0], job.threads)
