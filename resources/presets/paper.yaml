# Both papers' settings and budgets as published. It needs a GPU or a cluster.
study: paper
trials: 50
settings:
  gincco: &gincco
    {epochs: 500, patience: 500, batch_size: 32, learning_rate: 0.0001, cosine: false, input_dropout: 0.0, bias: false, xavier: true}
  mlp: {<<: *gincco, compress: false}
  graphreg: {<<: *gincco, hidden: 1600}
  fusion: {shrinkage: 0}
tasks:
  brca_cnv:
    more_models: [x2graph_unpruned, x2graph_no_ids, x2graph_unpruned_no_ids, x2graph_early]
  metabric_pam50: &gincco_paper {random_controls: 100, trials: 0}
  metabric_ic10: *gincco_paper
  metabric_relapse: *gincco_paper
  hnsc_grade: {<<: *gincco_paper, merge: null}
  hnsc_relapse: *gincco_paper
