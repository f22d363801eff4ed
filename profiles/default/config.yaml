# Snakemake loads this by itself, and it beats --profile key by key, so it holds nothing about a site.
rerun-incomplete: true
keep-going: true
# The record under results/ follows inputs, params and code. Snakemake's own would redo results that it has not seen made.
rerun-triggers: [mtime, software-env]
scheduler: greedy
