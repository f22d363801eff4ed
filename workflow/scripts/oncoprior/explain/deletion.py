"""Whether a model really leans on the genes that its explanation names."""

import numpy as np
import pandas as pd

from oncoprior.models.base import Model

DELETED_SHARE = 0.05


def deletion_test(
    model: Model, table: pd.DataFrame, probabilities: np.ndarray, ranking: pd.Index, seed: int
) -> dict[str, float]:
    """The fall in the called class's probability when the top 5% of `ranking` go missing, and a random 5% instead."""
    called = np.arange(len(table)), model.decide(probabilities)
    count = max(1, round(DELETED_SHARE * len(ranking)))

    def fall(deleted: pd.Index) -> float:
        without = model.predict_proba(table.drop(columns=deleted), check_coverage=False)
        return float((probabilities - without)[called].mean())

    at_random = ranking[np.random.default_rng(seed).permutation(len(ranking))]
    return {"deleted_genes": count, "fall_top": fall(ranking[:count]), "fall_random": fall(at_random[:count])}
