# The settings of a copy that snakedeploy has made. They are merged over the defaults; README.md explains them.
study: first_run
# Simulated files stand in for the downloads. Remove this line to use the real cohort.
simulated: true
run: [metabric_pam50]
