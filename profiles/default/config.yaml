# Snakemake loads this by itself, and it beats --profile key by key, so it holds nothing about a site.
rerun-incomplete: true
# Each rule's params hold a fingerprint of its code. The trigger `code` would add only file dates, which a reinstall changes.
rerun-triggers: [mtime, params, input, software-env]
scheduler: greedy
