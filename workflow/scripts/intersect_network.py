# ruff: noqa: E402, F821
from oncoprior.runtime.job import start_job

arguments = start_job(snakemake)

from oncoprior.stages.knowledge import intersect_network

intersect_network(**arguments)
