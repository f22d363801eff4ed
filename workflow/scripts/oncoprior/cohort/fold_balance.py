"""Whether folds of whole groups are even enough to score, and how to make them more so."""

import numpy as np
import pandas as pd

# Against an even share. The largest TCGA site of head and neck cancer fills three tenths of that cohort.
_LARGEST, _SMALLEST = 4, 1 / 3
_MOST_OF_COHORT, _MOST_OF_STRATUM = 0.5, 0.8
_MAX_MOVES = 200


def unevenness(strata: np.ndarray, fold_of: np.ndarray, folds: int, noun: str) -> str | None:
    """What makes these test folds unfit to score, if anything does."""
    counts = pd.crosstab(fold_of, strata).reindex(range(folds), fill_value=0)
    sizes, fair = counts.sum(axis=1), len(strata) / folds
    most = min(_LARGEST * fair, max(_MOST_OF_COHORT * len(strata), 1.5 * fair))
    if sizes.max() > most or sizes.min() < _SMALLEST * fair:
        return f"the test folds would hold {', '.join(map(str, sizes.sort_values(ascending=False)))} samples"
    for name, column in counts.items():
        if absent := (column == 0).sum():
            return f"{noun} {name!r} would be missing from {absent} of {folds} test folds"
        if column.max() > _MOST_OF_STRATUM * column.sum():
            return f"one test fold would hold {column.max()} of the {column.sum()} samples of {noun} {name!r}"
    return None


def rebalance(strata: np.ndarray, groups: np.ndarray, fold_of: np.ndarray, folds: int) -> np.ndarray:
    """Move whole groups while that evens the strata out. scikit-learn places each group once, and may leave a gap."""
    group_of, stratum_of = pd.factorize(groups)[0], pd.factorize(strata)[0]
    shares = np.zeros((group_of.max() + 1, stratum_of.max() + 1))
    np.add.at(shares, (group_of, stratum_of), folds / np.bincount(stratum_of)[stratum_of])
    home = fold_of[np.unique(group_of, return_index=True)[1]]

    def cost(held: np.ndarray) -> np.ndarray:
        return ((held - 1) ** 2 + folds**2 * (held < 1e-9)).sum(-1)

    for _ in range(_MAX_MOVES):
        held = np.eye(folds)[home].T @ shares
        change = np.stack([cost(fold + shares) - cost(fold) for fold in held], axis=1)
        change += (cost(held[home] - shares) - cost(held)[home])[:, None]
        change[np.arange(len(home)), home] = 0
        group, fold = np.unravel_index(change.argmin(), change.shape)
        if change[group, fold] > -1e-9:
            break
        home[group] = fold
    return home[group_of]
