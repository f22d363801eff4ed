# Figures as published, with percentages written as shares.
# X2Graph: Bui et al., "X2Graph for Cancer Subtyping Prediction on Biological Tabular Data", Tables II to V.
# GINCCo: Scherer et al., Bioinformatics 38(5), 2022, doi:10.1093/bioinformatics/btab830, Tables 1 to 4.

# The order of each paper's scores.
papers:
  X2Graph: [accuracy, macro_auc, macro_f1, kappa]
  GINCCo: [balanced_accuracy, weighted_auc]

# What a model's entry in the config must say for it to be the paper's.
models:
  x2graph: {type: fusion, members: [x2graph_mondo, x2graph_reactome, x2graph_biogrid]}
  x2graph_mondo: {type: x2graph, network: mondo}
  x2graph_reactome: {type: x2graph, network: reactome}
  x2graph_biogrid: {type: x2graph, network: biogrid}
  x2graph_clinical: {type: x2graph, network: clinical}
  x2graph_unpruned: {type: x2graph, network: mondo}
  x2graph_no_ids: {type: x2graph, network: mondo}
  x2graph_unpruned_no_ids: {type: x2graph, network: mondo}
  x2graph_early: {type: x2graph, network: [mondo, reactome, biogrid]}
  gincco_mcode: {type: gincco, complexes: mcode}
  gincco_coach: {type: gincco, complexes: coach}
  gincco_ipca: {type: gincco, complexes: ipca}
  gincco_dpclus: {type: gincco, complexes: dpclus}
  graphreg: {type: graphreg, network: string}
  lasso: {type: lasso}
  majority: {type: majority}
  mlp: {type: mlp}
  ridge: {type: ridge}
  svm: {type: svm}
  tabpfn: {type: tabpfn}
  xgboost: {type: xgboost}

clusterings:
  mcode: {complexes: 40, min_size: 3, max_size: 1555, mean_size: 363.43, weights: 14537, dense_weights: 974720}
  coach: {complexes: 4108, min_size: 4, max_size: 2684, mean_size: 348.43, weights: 1431338, dense_weights: 100103744}
  ipca: {complexes: 5744, min_size: 5, max_size: 639, mean_size: 487.51, weights: 2800267, dense_weights: 139969792}
  dpclus: {complexes: 1562, min_size: 2, max_size: 359, mean_size: 12.51, weights: 19545, dense_weights: 38062816}

tasks:
  brca_cnv:
    paper: X2Graph
    source: Tables II and V
    cohort: brca
    table: cnv
    labels: [Subtype_mRNA, BRCA_Subtype_PAM50]
    note: The paper does not list its 977 patients, so ours are not quite the same.
    scores:
      x2graph: ["0.7410", "0.8935", "0.6858", "0.5892"]
      x2graph_reactome: ["0.7321", "0.8796", "0.6815", "0.5776"]
      x2graph_mondo: ["0.7239", "0.8892", "0.6561", "0.5635"]
      x2graph_biogrid: ["0.7143", "0.8855", "0.6303", "0.5421"]
      tabpfn: ["0.7213", "0.8630", "0.5875", "0.5414"]
      mlp: ["0.7025", "0.8284", "0.6126", "0.5283"]
      xgboost: ["0.7312", "0.8831", "0.6837", "0.5738"]
      lasso: ["0.6952", "0.8344", "0.6391", "0.5107"]
      ridge: ["0.6291", "0.6720", "0.5239", "0.3815"]
      x2graph_unpruned: [null, "0.8771", "0.6460", null]
      x2graph_no_ids: [null, "0.7068", "0.3783", null]
      x2graph_unpruned_no_ids: [null, "0.7363", "0.3847", null]
      x2graph_early: [null, "0.8792", "0.6137", null]
  brca_rna:
    paper: X2Graph
    source: Table III
    cohort: brca
    table: rna
    labels: [Subtype_mRNA, BRCA_Subtype_PAM50]
    note: The paper does not list its 977 patients, so ours are not quite the same.
    scores:
      x2graph: ["0.9242", "0.9877", "0.9098", "0.8806"]
      x2graph_reactome: ["0.8990", "0.9856", "0.8796", "0.8412"]
      x2graph_mondo: ["0.9014", "0.9854", "0.8671", "0.8430"]
      x2graph_biogrid: ["0.8995", "0.9867", "0.8804", "0.8439"]
      mlp: ["0.8805", "0.9496", "0.8502", "0.8080"]
      tabpfn: ["0.8769", "0.9719", "0.8434", "0.8034"]
      xgboost: ["0.9194", "0.9857", "0.8975", "0.8729"]
      lasso: ["0.9040", "0.9821", "0.8742", "0.8490"]
      ridge: ["0.8826", "0.8954", "0.8567", "0.8098"]
  brca_clinical:
    paper: X2Graph
    source: Table IV
    cohort: brca
    table: clinical
    labels: [Subtype_mRNA, BRCA_Subtype_PAM50]
    note: The paper does not list its 977 patients, so ours are not quite the same. The clinical network is our own.
    scores:
      x2graph_clinical: ["0.7487", "0.8930", "0.6523", "0.5797"]
      mlp: ["0.7043", "0.8522", "0.6168", "0.5074"]
      tabpfn: ["0.6735", "0.8493", "0.6073", "0.4802"]
      xgboost: ["0.7250", "0.8884", "0.6800", "0.5711"]
      lasso: ["0.6509", "0.8349", "0.6039", "0.4624"]
      ridge: ["0.6522", "0.7505", "0.6083", "0.4728"]
  metabric_relapse:
    paper: GINCCo
    source: Table 2
    cohort: metabric
    table: rna
    labels: [DR, DR_20]
    note: The paper uses all 24,368 genes.
    scores:
      majority: [0.5000 ± 0.0000, 0.50 ± 0.00]
      svm: [0.5443 ± 0.0185, 0.54 ± 0.02]
      mlp: [0.5692 ± 0.0265, 0.57 ± 0.03]
      graphreg: [0.4986 ± 0.0105, 0.50 ± 0.01]
      gincco_mcode: [0.5665 ± 0.0186, 0.57 ± 0.02]
      gincco_coach: [0.5673 ± 0.0098, 0.57 ± 0.01]
      gincco_ipca: [0.5713 ± 0.0147, 0.57 ± 0.01]
      gincco_dpclus: [0.5727 ± 0.0180, 0.57 ± 0.02]
    controls:
      gincco_dpclus:
        RC MLP-R: [0.5691 ± 0.0078, 0.57 ± 0.01]
        RC MLP-M: [0.5525 ± 0.0156, 0.55 ± 0.02]
  metabric_pam50:
    paper: GINCCo
    source: Table 2
    cohort: metabric
    table: rna
    labels: [Pam50Subtype]
    note: The paper uses all 24,368 genes.
    scores:
      majority: [0.2000 ± 0.0000, 0.50 ± 0.00]
      svm: [0.7221 ± 0.0307, 0.94 ± 0.01]
      mlp: [0.7465 ± 0.0360, 0.94 ± 0.01]
      graphreg: [0.2257 ± 0.0271, 0.82 ± 0.01]
      gincco_mcode: [0.7352 ± 0.0271, 0.93 ± 0.01]
      gincco_coach: [0.7497 ± 0.0327, 0.95 ± 0.01]
      gincco_ipca: [0.7462 ± 0.0455, 0.94 ± 0.01]
      gincco_dpclus: [0.7597 ± 0.0459, 0.97 ± 0.01]
    controls:
      gincco_dpclus:
        RC MLP-R: [0.7206 ± 0.0655, 0.93 ± 0.04]
        RC MLP-M: [0.6487 ± 0.0879, 0.92 ± 0.05]
  metabric_ic10:
    paper: GINCCo
    source: Table 2
    cohort: metabric
    table: rna
    labels: [iC10, INTCLUST]
    note: The paper uses all 24,368 genes.
    scores:
      majority: [0.0909 ± 0.0000, 0.50 ± 0.00]
      svm: [0.5572 ± 0.0379, 0.95 ± 0.01]
      mlp: [0.6632 ± 0.0199, 0.95 ± 0.01]
      graphreg: [0.0909 ± 0.0000, 0.83 ± 0.01]
      gincco_mcode: [0.5777 ± 0.0173, 0.93 ± 0.01]
      gincco_coach: [0.6304 ± 0.0298, 0.95 ± 0.01]
      gincco_ipca: [0.6226 ± 0.0451, 0.94 ± 0.01]
      gincco_dpclus: [0.7043 ± 0.0368, 0.97 ± 0.00]
    controls:
      gincco_dpclus:
        RC MLP-R: [0.5725 ± 0.1003, 0.92 ± 0.06]
        RC MLP-M: [0.5410 ± 0.0668, 0.91 ± 0.04]
  hnsc_grade:
    paper: GINCCo
    source: Table 2
    cohort: hnsc
    table: rna
    labels: [neoplasm_histologic_grade]
    note: The paper keeps four grades. Where G4 is merged with G3, the task is easier and chance is higher.
    scores:
      majority: [0.2500 ± 0.0000, 0.50 ± 0.00]
      svm: [0.3935 ± 0.0428, 0.67 ± 0.04]
      mlp: [0.3429 ± 0.0353, 0.66 ± 0.04]
      graphreg: [0.2763 ± 0.0325, 0.64 ± 0.02]
      gincco_mcode: [0.3693 ± 0.1014, 0.64 ± 0.03]
      gincco_coach: [0.3938 ± 0.1148, 0.65 ± 0.03]
      gincco_ipca: [0.3736 ± 0.0954, 0.63 ± 0.03]
      gincco_dpclus: [0.3909 ± 0.0996, 0.67 ± 0.03]
    controls:
      gincco_dpclus:
        RC MLP-R: [0.3802 ± 0.0326, 0.64 ± 0.05]
        RC MLP-M: [0.3545 ± 0.0245, 0.66 ± 0.01]
  hnsc_relapse:
    paper: GINCCo
    source: Table 2
    cohort: hnsc
    table: rna
    labels: [PFI]
    note: The paper keeps patients who were censored before two years; we leave them out.
    scores:
      majority: [0.5000 ± 0.0000, 0.50 ± 0.00]
      svm: [0.5659 ± 0.0483, 0.57 ± 0.05]
      mlp: [0.5814 ± 0.0423, 0.58 ± 0.05]
      graphreg: [0.5542 ± 0.0235, 0.55 ± 0.02]
      gincco_mcode: [0.5543 ± 0.0287, 0.55 ± 0.03]
      gincco_coach: [0.5679 ± 0.0349, 0.57 ± 0.03]
      gincco_ipca: [0.5556 ± 0.0339, 0.55 ± 0.03]
      gincco_dpclus: [0.5717 ± 0.0442, 0.57 ± 0.04]
    controls:
      gincco_dpclus:
        RC MLP-R: [0.5486 ± 0.0158, 0.54 ± 0.02]
        RC MLP-M: [0.5415 ± 0.0187, 0.54 ± 0.02]
