# The default study, and a task on mutations, on local copies of the data. docs/results.md lists the files.
study: real
data_note: >-
  Copy number, mutations and clinical data are complete. The expression tables are gene subsets (BRCA 5,000 genes, METABRIC 1,462,
  HNSC 2,019), and STRING is cut at a score of 700, so those tasks do not reproduce the papers' experiments.
run:
  - brca_rna
  - brca_cnv
  - brca_mutations
  - brca_clinical
  - brca_cnv_clinical
  - brca_all
  - metabric_pam50
  - metabric_ic10
  - metabric_relapse
  - hnsc_grade
  - hnsc_relapse
known_complexes: kb/complexes/complexportal_2022-07-11_human.tsv.gz
sources:
  hgnc: kb/genes/hgnc_complete_set.2018-11.txt.gz
  brca_rna: brca/rna_HiSeqV2_top5000var.tsv.gz
  brca_cnv: brca/Gistic2_CopyNumber_Gistic2_all_thresholded.by_genes.gz
  brca_mutations: tcga_mutations/brca.maf.gz
  brca_clinical: brca/BRCA_clinicalMatrix.gz
  brca_survival: brca/BRCA_survival.txt.gz
  brca_subtypes: brca/TCGAbiolinks_brca_subtypes.tsv.gz
  metabric_expression: metabric/data_mrna_union_zscores.txt.gz
  metabric_labels: metabric/labels_1980.tsv.gz
  metabric_patients: metabric/data_clinical_patient.txt.gz
  hnsc_rna: hnsc/rna_union_zscores.tsv.gz
  reactome: kb/reactome/NCBI2Reactome.human.txt.gz
  disgenet: kb/enrichr/DisGeNET.gmt.gz
  hallmark: kb/enrichr/MSigDB_Hallmark_2020.gmt.gz
cohorts:
  brca: {tables: {mutations: {source: brca_mutations, kind: mutation}}}
  hnsc: {samples: [hnsc/labels_528.tsv.gz]}
networks:
  mondo: {sources: [kb/mondo/gene_to_mondo.tsv.gz], format: memberships}
  biogrid: {sources: [kb/biogrid/biogrid_4.4.232_symbols.tsv.gz], format: edges}
  string: {sources: [kb/string/string_v11.5_gt700.tsv.gz], format: edges}
tasks:
  brca_rna: &brca {label: BRCA_Subtype_PAM50}
  brca_cnv: *brca
  brca_clinical: *brca
  brca_cnv_clinical: *brca
  brca_all: *brca
  brca_mutations:
    <<: *brca
    cohort: brca
    tables: [mutations]
    keep: [LumA, LumB, Her2, Basal]
    splits: {scheme: kfold, folds: 10}
    metric: accuracy
    models: [ensemble, x2graph, gincco_dpclus, logistic, xgboost]
  metabric_ic10: {label: INTCLUST}
  metabric_relapse: {label: DR_20}
