"""Whether a model really leans on the genes that its explanation names."""

from collections.abc import Callable

import numpy as np
import pandas as pd

DELETED_SHARE = 0.05


def deletion_test(
    fall: Callable[[pd.DataFrame], float], table: pd.DataFrame, ranking: pd.Index, seed: int
) -> dict[str, float]:
    """The `fall` in support for the predictions when the top 5% of `ranking` go missing, and a random 5% instead."""
    count = max(1, round(DELETED_SHARE * len(ranking)))
    at_random = ranking[np.random.default_rng(seed).permutation(len(ranking))]
    top, random = (fall(table.drop(columns=order[:count])) for order in (ranking, at_random))
    return {"deleted_genes": count, "fall_top": top, "fall_random": random}
