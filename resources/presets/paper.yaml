# Both papers' settings, as far as they are published. It needs a GPU or a cluster.
study: paper
trials: 50
settings:
  gincco: &gincco
    {epochs: 500, patience: 500, batch_size: 32, learning_rate: 0.0001, cosine: false, input_dropout: 0.0, bias: false, xavier: true,
     class_balance: 1}
  mlp: {<<: *gincco, compress: false}
  graphreg: {<<: *gincco, hidden: 1600}
  fusion: {shrinkage: 0, class_balance: 1}
  logistic: &balanced {class_balance: 1}
  lasso: *balanced
  ridge: *balanced
  svm: *balanced
  xgboost: {<<: *balanced, max_features: null}
  x2graph:
    readout: mean
    dropout: 0.0
    oversample: true
    sampling: patient
    sample_nodes: 6400
    sample_edges: 3200
    epochs: 200
    batch_size: 64
    learning_rate: 0.001
    explain_steps: 100
    explain_rate: 0.01

# X2Graph's Table I is the outcome of its authors' search, so these are not searched again.
models:
  x2graph_mondo: &mondo
    trials: 0
    by_kind:
      copy_number: {architecture: sg, layers: 2, width: 128, activation: gelu, norm: null}
      expression: {architecture: gcn, layers: 2, width: 512, activation: gelu, norm: instance}
  x2graph_reactome:
    trials: 0
    by_kind:
      copy_number: {architecture: gen, layers: 2, width: 128, activation: prelu, norm: layer}
      expression: {architecture: sage, layers: 2, width: 1024, activation: relu, norm: instance}
  x2graph_biogrid:
    trials: 0
    by_kind:
      copy_number: {architecture: gcn, layers: 4, width: 512, activation: gelu, norm: batch}
      expression: {architecture: gat, layers: 2, width: 256, activation: gelu, norm: instance}
  x2graph_clinical:
    trials: 0
    settings:
      architecture: pna
      layers: 3
      width: 32
      activation: relu
      norm: batch
      sample_nodes: null
      sample_edges: null
      epochs: 400
      batch_size: 16
      learning_rate: 0.0001
  x2graph_unpruned: *mondo
  x2graph_no_ids: &no_ids {<<: *mondo, settings: {readout: mean}}
  x2graph_unpruned_no_ids: *no_ids
  x2graph_early: *mondo

tasks:
  brca_cnv:
    more_models: [x2graph_unpruned, x2graph_no_ids, x2graph_unpruned_no_ids, x2graph_early]
  metabric_pam50: &gincco_paper {random_controls: 100, trials: 0}
  metabric_ic10: *gincco_paper
  metabric_relapse: *gincco_paper
  hnsc_grade: {<<: *gincco_paper, merge: null}
  hnsc_relapse: *gincco_paper
