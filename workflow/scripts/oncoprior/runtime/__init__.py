"""All that knows of processes, or of Snakemake's insides."""
