import numpy as np
import pandas as pd

from oncoprior.knowledge.gene_sets import save_sets
from oncoprior.stages.enrich import enrich_task
from oncoprior.storage import read_parquet, write_parquet


def test_genes_that_a_model_does_not_use_are_not_its_top_genes(tmp_path):
    genes = [f"G{n}" for n in range(200)]
    rankings = [
        pd.DataFrame({"model": model, "class": "(all)", "gene": genes, "importance": used, "splits": np.nan})
        for model, used in {"sparse": 1.0 * (np.arange(200) < 25), "blind": 0.0}.items()
    ]
    nulls = pd.DataFrame({"model": ["sparse", "sparse", "blind"], "prior": "rewired", "genes": "\t".join(genes[:30])})
    nulls.loc[1, "genes"] = "\t".join(genes[100:130])
    ranks, controls, library, terms, evidence = (str(tmp_path / name) for name in "abcde")
    write_parquet(pd.concat(rankings), ranks)
    write_parquet(nulls, controls)
    save_sets({"disease": genes[:10]}, library)
    options, disease = {"top_genes": 100, "enrichr": []}, {"library": "c", "term": "disease"}

    enrich_task([ranks], "task", options, disease, terms, evidence, [library], [controls], library)

    shares = read_parquet(evidence)[["model", "top", "share", "background_share"]]
    assert shares.to_numpy().tolist() == [["sparse", 10, 1, 0.05], ["sparse", 20, 0.5, 0.05]]
    found = read_parquet(terms)[["model", "overlap", "list_size", "null_share"]]
    assert found.to_numpy().tolist() == [["sparse", 10, 25, 0.5]]
