# Every stage, offline, on a small simulated cohort with a planted signal.
study: demo
simulated: true
run: [brca_cnv, metabric_pam50]
run_external: [tcga_to_metabric]
sources:
  known_complexes: {file: known_complexes.gmt}
  disease_genes: {file: disease_genes.txt}
known_complexes: known_complexes
cohorts:
  brca: {evidence: {genes: disease_genes}}
  metabric: {evidence: {genes: disease_genes}}
tasks:
  brca_cnv:
    splits: {folds: 3}
    models: [ensemble, x2graph, logistic, xgboost]
    explain: [x2graph, xgboost]
  metabric_pam50:
    splits: {scheme: kfold, folds: 5}
    models: [ensemble, gincco_dpclus, logistic]
    explain: [gincco_dpclus]
