# ruff: noqa: E402, F821
from oncoprior.runtime.job import start_job

arguments = start_job(snakemake)

from oncoprior.stages.report import write_report

write_report(**arguments)
