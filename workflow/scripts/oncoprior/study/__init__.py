"""A study's configuration. Needs nothing beyond a bare Snakemake install."""
