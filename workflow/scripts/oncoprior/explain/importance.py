"""Rankings of genes or complexes, from each fold's attributions."""

from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.linear_model import PoissonRegressor
from sklearn.preprocessing import PolynomialFeatures

from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.storage import tagged

ALL_CLASSES = "(all)"
TOP = 20


def fold_importance(attributions: pd.DataFrame, subgroups: np.ndarray | None) -> pd.DataFrame:
    """Units x (all, then each subgroup, such as those called as one class): the mean absolute attribution."""
    sizes = attributions.abs()
    means = pd.DataFrame(index=sizes.columns) if subgroups is None else sizes.groupby(subgroups).mean().T
    means.insert(0, ALL_CLASSES, sizes.mean())
    # Shares, since folds differ in the size of their logits.
    return means / means.sum().clip(lower=1e-30)


def rank_units(folds: list[pd.DataFrame], sizes: pd.Series | None, traits: pd.DataFrame | None = None) -> pd.DataFrame:
    """For each subgroup, under `class`, all units by falling importance.

    `top_share` is the share of folds that put a unit among their top 20. `usual` is the importance to expect from a
    unit's `traits`, by default its size alone, and `corrected` is importance divided by that.
    """
    units = pd.concat(folds).index.unique()
    size = pd.Series(np.nan, units) if sizes is None else sizes.reindex(units, fill_value=0)
    curve = _quadratic_terms(np.log1p(size.to_frame()) if traits is None else traits.reindex(units, fill_value=0))
    tables = []
    for name, shares in pd.concat(folds, axis=1).reindex(units).T.groupby(level=0, sort=False):
        importance = shares.mean()
        usual = _usual(importance, curve)
        table = pd.DataFrame(
            {
                "importance": importance,
                "corrected": importance / usual,
                "size": size,
                "top_share": ((shares.rank(axis=1, ascending=False) <= TOP) & (shares > 0)).mean(),
                "usual": usual,
            }
        ).sort_values("importance", ascending=False, kind="stable")
        table = table.reset_index(names="unit")
        tables.append(tagged(table, **{"class": name, "rank": range(1, len(table) + 1)}))
    return pd.concat(tables, ignore_index=True)


def _quadratic_terms(traits: pd.DataFrame) -> np.ndarray | None:
    varying = traits.loc[:, traits.nunique() > 1].to_numpy(float)
    if not varying.size:
        return None
    return PolynomialFeatures(2, include_bias=False).fit_transform((varying - varying.mean(0)) / varying.std(0))


def _usual(importance: pd.Series, curve: np.ndarray | None) -> np.ndarray | float:
    mean = max(importance.mean(), 1e-30)
    if curve is None or not importance.any():
        return mean
    return mean * PoissonRegressor(alpha=1e-3, solver="newton-cholesky").fit(curve, importance / mean).predict(curve)


def stability(folds: list[pd.DataFrame]) -> dict[str, float]:
    """How alike the folds' rankings are: mean Spearman correlation, and mean overlap of their tops.

    A top is 20 units, or a fifth of all if that is fewer, as longer ones overlap by chance. Unused units are in none.
    """
    if len(folds) < 2:
        return dict.fromkeys(("rank_correlation", "top_overlap"), np.nan)
    shares = pd.concat([fold[ALL_CLASSES] for fold in folds], axis=1, ignore_index=True)
    tops = [set(own[own > 0].nlargest(min(TOP, len(shares) // 5 + 1)).index) for _, own in shares.items()]
    overlaps = [len(first & second) / max(len(first), len(second), 1) for first, second in combinations(tops, 2)]
    return {
        "rank_correlation": shares.rank().corr().to_numpy()[np.triu_indices(len(folds), 1)].mean(),
        "top_overlap": np.mean(overlaps),
    }


def gene_scores(importance: pd.Series, complexes: GeneSets | None) -> pd.Series:
    """Importance by gene, highest first. A complex's importance is split evenly among its genes."""
    if complexes is not None:
        members = pd.Series({name: complexes[name] for name in importance.index}).explode()
        per_member = importance / members.groupby(level=0).size()
        importance = pd.Series(per_member[members.index].to_numpy(), members.to_numpy()).groupby(level=0).sum()
    return importance.sort_values(ascending=False, kind="stable")


def strongest(attributions: pd.DataFrame, count: int) -> list[list[str]]:
    """Each patient's units that speak most for their prediction."""
    units = attributions.columns.to_numpy(object)
    tops = []
    for support in attributions.to_numpy():
        best = np.argpartition(-support, min(count, len(support) - 1))[:count]
        tops.append([units[unit] for unit in best[np.argsort(-support[best], kind="stable")] if support[unit] > 0])
    return tops
