# ruff: noqa: E402, F821
from oncoprior.runtime.job import start_job

arguments = start_job(snakemake)

from oncoprior.stages.gene_names import read_gene_names

read_gene_names(**arguments)
