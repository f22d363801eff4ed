usage:
  mandatory-flags:
    desc: >-
      A deployed copy imports the package oncoprior, so install the same release beside Snakemake with pip.
      Run it with the profile that snakedeploy copies to profiles/default.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
