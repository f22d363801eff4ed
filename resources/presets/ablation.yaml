# Adds X2Graph's ablation (its Table V) and early fusion, and a few of GINCCo's random controls (its Table 4).
tasks:
  brca_cnv:
    more_models: [x2graph_unpruned, x2graph_no_ids, x2graph_unpruned_no_ids, x2graph_early]
  metabric_ic10:
    random_controls: 3
