# The default study: both papers' cohorts, downloaded, on a practical budget. docs/configuration.md explains every key.
# Another study's config names only what differs. Downloads are listed in resources/sources.yaml.
study: default
seed: 0
preset: null
run:
  - brca_rna
  - brca_cnv
  - brca_clinical
  - brca_cnv_clinical
  - brca_all
  - metabric_pam50
  - metabric_ic10
  - metabric_relapse
  - hnsc_grade
  - hnsc_relapse
run_external: [tcga_to_metabric, metabric_to_tcga]

data_dir: .
download_cache: resources/downloads
simulated: false
gpu: false
jobs_per_gpu: 2
forks: true
data_note: null
gene_names: hgnc
known_complexes: null

sources:
  clinical_features: {bundled: clinical_features.txt}
  clinical_network: {bundled: clinical_network.tsv}

cohorts:
  brca:
    samples: [brca_subtypes, brca_survival]
    tables:
      rna: {source: brca_rna}
      cnv: {source: brca_cnv, kind: copy_number}
      clinical: {source: brca_clinical, kind: features, columns: clinical_features}
    survival: {time: OS.time, event: OS}
    evidence: {library: disgenet, term: Breast Carcinoma}
  metabric:
    samples: [metabric_labels, metabric_patients]
    tables:
      rna: {source: metabric_expression}
    survival: {time: OS_MONTHS, event: OS_STATUS}
    evidence: {library: disgenet, term: Breast Carcinoma}
  metabric_cbioportal:
    samples: [metabric_patients]
    tables:
      rna: {source: metabric_expression}
    survival: {time: OS_MONTHS, event: OS_STATUS}
    evidence: {library: disgenet, term: Breast Carcinoma}
  hnsc:
    samples: [hnsc_survival, hnsc_clinical]
    tables:
      rna: {source: hnsc_rna}
    survival: {time: OS.time, event: OS}

networks:
  mondo: {sources: [monarch_causal, monarch_noncausal], format: monarch}
  reactome: {sources: [reactome], format: reactome}
  biogrid: {sources: [biogrid], format: biogrid}
  string: {sources: [string_links, string_info], format: string, min_score: null}
  clinical: {sources: [clinical_network], format: edges, genes: false}

complexes:
  dpclus: {network: string, method: dpclus}
  mcode: {network: string, method: mcode}
  ipca: {network: string, method: ipca}
  coach: {network: string, method: coach}

enrichment:
  libraries: [disgenet, hallmark]
  enrichr: []
  top_genes: 100
  shuffles: 999

models:
  x2graph: {type: fusion, members: [x2graph_mondo, x2graph_reactome, x2graph_biogrid]}
  x2graph_mondo: {type: x2graph, network: mondo}
  x2graph_reactome: {type: x2graph, network: reactome}
  x2graph_biogrid: {type: x2graph, network: biogrid}
  x2graph_clinical: {type: x2graph, network: clinical}
  x2graph_early: {type: x2graph, network: [mondo, reactome, biogrid]}
  x2graph_unpruned: {type: x2graph, network: mondo, settings: {prune: false}}
  x2graph_no_ids: {type: x2graph, network: mondo, settings: {gene_ids: false, readout: sum}}
  x2graph_unpruned_no_ids: {type: x2graph, network: mondo, settings: {prune: false, gene_ids: false, readout: sum}}
  gincco_dpclus: {type: gincco, complexes: dpclus}
  gincco_mcode: {type: gincco, complexes: mcode}
  gincco_ipca: {type: gincco, complexes: ipca}
  gincco_coach: {type: gincco, complexes: coach}
  graphreg: {type: graphreg, network: string}
  ensemble: {type: ensemble}
  logistic: {type: logistic}
  lasso: {type: lasso}
  ridge: {type: ridge}
  svm: {type: svm}
  xgboost: {type: xgboost, by_kind: {copy_number: {feature_share: 0.03}}}
  mlp: {type: mlp}
  tabpfn: {type: tabpfn}
  majority: {type: majority}
  burden: {type: burden}

settings: {}
trials: 0

verdict:
  nulls: 19
  metric: macro_auc
  x2graph: {epochs: 15, learning_rate: 0.02, views: 1}

task_defaults:
  splits: {scheme: kfold, folds: 5}
  metric: balanced_accuracy
  models: [ensemble, x2graph, gincco_dpclus, logistic, xgboost]
  explain: [ensemble, x2graph, gincco_dpclus, xgboost]
  nulls: [gincco_dpclus]
  random_controls: 0
  final_model: ensemble

tasks:
  brca_rna: &brca
    cohort: brca
    tables: [rna]
    label: Subtype_mRNA
    keep: [LumA, LumB, Her2, Basal]
    splits: {scheme: kfold, folds: 10}
    metric: accuracy
    models: [ensemble, x2graph, gincco_dpclus, logistic, xgboost, mlp, lasso, ridge]
    explain: [x2graph, gincco_dpclus, xgboost, mlp]
  brca_cnv:
    <<: *brca
    tables: [cnv]
  brca_clinical:
    <<: *brca
    tables: [clinical]
    models: [ensemble, x2graph_clinical, logistic, xgboost, mlp, lasso, ridge]
    explain: [x2graph_clinical, xgboost]
  brca_cnv_clinical: &several_tables
    <<: *brca
    tables: [cnv, clinical]
    models: [ensemble, gincco_dpclus, logistic]
    explain: [ensemble]
  brca_all:
    <<: *several_tables
    tables: [cnv, clinical, rna]
  metabric_pam50: &gincco_paper
    cohort: metabric
    label: Pam50Subtype
    drop: [NC]
    splits: {scheme: repeats, folds: 5}
    models:
      [ensemble, gincco_dpclus, gincco_mcode, gincco_ipca, gincco_coach, logistic, xgboost, svm, mlp, graphreg, majority]
    explain: [gincco_dpclus, xgboost]
    nulls: [gincco_dpclus, gincco_mcode, gincco_ipca, gincco_coach]
  metabric_ic10: {<<: *gincco_paper, label: iC10, drop: []}
  metabric_relapse: {<<: *gincco_paper, label: DR, drop: [], merge: {relapse: ["1"], no relapse: ["0"]}}
  hnsc_grade: {<<: *gincco_paper, cohort: hnsc, label: neoplasm_histologic_grade, drop: [GX], merge: {G3-4: [G3, G4]}}
  hnsc_relapse: {<<: *gincco_paper, cohort: hnsc, label: PFI, drop: [], event_by: {time: PFI.time, limit: 730}}

  # cBioPortal's labels, for when Rueda's table cannot be had. They are not the GINCCo paper's labels.
  metabric_claudin: {<<: *gincco_paper, cohort: metabric_cbioportal, label: CLAUDIN_SUBTYPE}
  metabric_intclust: {<<: *gincco_paper, cohort: metabric_cbioportal, label: INTCLUST, drop: []}
  metabric_rfs: {<<: *gincco_paper, cohort: metabric_cbioportal, label: RFS_STATUS, drop: []}

external:
  tcga_to_metabric: {train: brca_rna, test: metabric_pam50, models: [ensemble, logistic]}
  metabric_to_tcga: {train: metabric_pam50, test: brca_rna, models: [ensemble, logistic]}
