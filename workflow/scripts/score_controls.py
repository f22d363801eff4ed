# ruff: noqa: E402, F821
from oncoprior.runtime.job import start_job

arguments = start_job(snakemake)

from oncoprior.stages.scores import score_controls

score_controls(**arguments)
