"""Rankings of genes or complexes, from each fold's attributions."""

from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.linear_model import PoissonRegressor
from sklearn.preprocessing import PolynomialFeatures

from oncoprior.knowledge.gene_sets import GeneSets

ALL_CLASSES = "(all)"
TOP = 20


def fold_importance(attributions: pd.DataFrame, calls: np.ndarray) -> pd.DataFrame:
    """Units x classes: mean absolute attribution among the patients called as that class, and among all."""
    sizes = attributions.abs()
    means = sizes.groupby(calls).mean().T
    means.insert(0, ALL_CLASSES, sizes.mean())
    # Shares, since folds differ in the size of their logits.
    return means / means.sum().clip(lower=1e-30)


def rank_units(folds: list[pd.DataFrame], sizes: pd.Series | None) -> pd.DataFrame:
    """For each class, all units by falling importance.

    `top_share` is the share of folds that put a unit among their top 20. `corrected` divides importance by what is
    usual for the unit's `size`, its degree or its number of genes; without sizes, by the mean.
    """
    tables = []
    for name, shares in pd.concat(folds, axis=1).T.groupby(level=0, sort=False):
        importance = shares.mean()
        size = pd.Series(np.nan, importance.index) if sizes is None else sizes.reindex(importance.index, fill_value=0)
        table = pd.DataFrame(
            {
                "importance": importance,
                "corrected": importance / _usual_for_size(importance, size),
                "size": size,
                "top_share": ((shares.rank(axis=1, ascending=False) <= TOP) & (shares > 0)).mean(),
            }
        ).sort_values("importance", ascending=False, kind="stable")
        tables.append(table.reset_index(names="unit").assign(**{"class": name, "rank": range(1, len(table) + 1)}))
    return pd.concat(tables, ignore_index=True)[
        ["class", "rank", "unit", "importance", "corrected", "size", "top_share"]
    ]


def _usual_for_size(importance: pd.Series, size: pd.Series) -> np.ndarray | float:
    mean = max(importance.mean(), 1e-30)
    if size.nunique() < 2 or not importance.any():
        return mean
    logs = np.log1p(size.to_numpy(float))
    curve = PolynomialFeatures(2, include_bias=False).fit_transform(((logs - logs.mean()) / logs.std())[:, None])
    return mean * PoissonRegressor(alpha=1e-3).fit(curve, importance / mean).predict(curve)


def stability(folds: list[pd.DataFrame]) -> dict[str, float]:
    """How alike the folds' rankings are: mean Spearman correlation, and mean overlap of their top 20."""
    shares = pd.concat([fold[ALL_CLASSES] for fold in folds], axis=1, ignore_index=True)
    tops = [set(shares[fold].nlargest(TOP).index) for fold in shares]
    return {
        "rank_correlation": shares.rank().corr().to_numpy()[np.triu_indices(len(folds), 1)].mean(),
        "top_overlap": np.mean([len(first & second) / len(first) for first, second in combinations(tops, 2)]),
    }


def gene_scores(importance: pd.Series, complexes: GeneSets | None) -> pd.Series:
    """Importance by gene, highest first. A complex's importance is split evenly among its genes."""
    if complexes is not None:
        members = pd.Series({name: complexes[name] for name in importance.index}).explode()
        per_member = importance / members.groupby(level=0).size()
        importance = pd.Series(per_member[members.index].to_numpy(), members.to_numpy()).groupby(level=0).sum()
    return importance.sort_values(ascending=False, kind="stable")


def strongest(attributions: pd.DataFrame, count: int) -> list[list[str]]:
    """Each patient's units that speak most for the explained class."""
    units = attributions.columns.to_numpy(object)
    tops = []
    for support in attributions.to_numpy():
        best = np.argpartition(-support, min(count, len(support) - 1))[:count]
        tops.append([units[unit] for unit in best[np.argsort(-support[best], kind="stable")] if support[unit] > 0])
    return tops
