"""Stratified splits that keep each group on one side."""

import warnings
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from oncoprior.cohort.fold_balance import rebalance, unevenness
from oncoprior.errors import InputError

FINAL = "final"
TRAIN, VALIDATION, TEST = "train", "validation", "test"

_REPEAT_PARTS = 5


class Stratum(NamedTuple):
    """How messages speak of a target's strata."""

    noun: str
    plural: str
    remedy: str  # for one that is too small


_ANY_STRATUM = Stratum("stratum", "strata", "add samples")


class UnevenFoldsError(InputError):
    """Groups that the folds cannot share out fairly. The caller knows what made the groups, and adds the advice."""


def assign_folds(strata: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each row's fold. There are fewer than `folds` where strata or groups are too few."""
    # Several jobs need only this module's names, and scikit-learn takes most of a second to import.
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    group_count = len(pd.unique(groups))
    folds = max(2, min(folds, group_count, np.unique(strata, return_counts=True)[1].max()))
    grouped = group_count < len(groups)
    splitter = (StratifiedGroupKFold if grouped else StratifiedKFold)(folds, shuffle=True, random_state=seed)
    fold_of = np.empty(len(strata), int)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        for fold, (_, rows) in enumerate(splitter.split(strata, strata, groups if grouped else None)):
            fold_of[rows] = fold
    return fold_of


def hold_out(strata: np.ndarray, groups: np.ndarray, share: float, seed: int) -> np.ndarray:
    """Mark about `share` of the rows, leaving some of every stratum unmarked."""
    fold_of = assign_folds(strata, groups, round(1 / share), seed)
    candidates = [fold_of == fold for fold in np.unique(fold_of)]
    if len(pd.unique(groups)) < len(groups):
        # The first fold gets the largest group, which may be most of the rows, and a later one may lack a stratum.
        candidates.sort(key=lambda rows: (rows.mean() > 0.5, -len(set(strata[rows])), abs(rows.mean() - share)))
    for rows in candidates:
        if set(strata[~rows]) == set(strata):
            return rows
    raise InputError("Too few samples or groups to keep every class in training; merge or drop the smallest class.")


def make_splits(
    strata: pd.Series, groups: pd.Series, scheme: str, folds: int, seed: int, stratum: Stratum = _ANY_STRATUM
) -> pd.DataFrame:
    """Samples x folds, holding each sample's role. The `final` fold, for the saved model, has no test rows.

    `kfold` tests every sample once, and validates on about 1/8 of the rest. `repeats` draws 80:20 splits, and
    validates on a quarter of the 80.
    """
    stratum_of, group_of = strata.to_numpy(), groups.to_numpy()
    if scheme == "kfold":
        _require_per_stratum(strata, groups, max(folds, 3), f"{folds} folds", stratum)
        fold_of = _even_folds(stratum_of, group_of, folds, seed, stratum)
        tests, share = [fold_of == fold for fold in range(folds)], 1 / 8
    else:
        _require_per_stratum(strata, groups, _REPEAT_PARTS, "80:20 splits", stratum)
        tests, share = [], 1 / 4
        for repeat, repeat_seed in enumerate(np.random.SeedSequence(seed).generate_state(folds)):
            # Large groups land in the same parts whatever the seed, so the repeats take the parts in turn.
            part = 0 if groups.is_unique else repeat % _REPEAT_PARTS
            tests.append(_even_folds(stratum_of, group_of, _REPEAT_PARTS, repeat_seed, stratum) == part)
    return assign_roles(strata, groups, tests, share, seed)


def assign_roles(
    strata: pd.Series, groups: pd.Series, tests: list[np.ndarray], share: float, seed: int
) -> pd.DataFrame:
    """A fold for each mask of test rows, and the final one. About `share` of a fold's other rows validate."""
    stratum_of, group_of, roles = strata.to_numpy(), groups.to_numpy(), {}
    for fold, test in [*enumerate(tests), (FINAL, np.zeros(len(strata), bool))]:
        role = np.full(len(strata), TEST, object)
        role[~test] = np.where(hold_out(stratum_of[~test], group_of[~test], share, seed), VALIDATION, TRAIN)
        roles[str(fold)] = role
    return pd.DataFrame(roles, strata.index)


def fewer_folds(strata: pd.Series, groups: pd.Series, folds: int, seed: int) -> int | None:
    """The most k-fold folds, under `folds`, that these groups allow."""
    for count in range(min(folds - 1, 10), 2, -1):
        with suppress(InputError):
            make_splits(strata, groups, "kfold", count, seed)
            return count
    return None


def _even_folds(strata: np.ndarray, groups: np.ndarray, folds: int, seed: int, stratum: Stratum) -> np.ndarray:
    fold_of = assign_folds(strata, groups, folds, seed)
    if unevenness(strata, fold_of, folds, stratum.noun):
        fold_of = rebalance(strata, groups, fold_of, folds)
    if fault := unevenness(strata, fold_of, folds, stratum.noun):
        raise UnevenFoldsError(f"The folds are too uneven to score: {fault}.")
    return fold_of


def _require_per_stratum(strata: pd.Series, groups: pd.Series, needed: int, purpose: str, stratum: Stratum) -> None:
    sizes, counts = strata.value_counts(), groups.groupby(strata).nunique()
    # Of two, neither can be merged or dropped.
    remedy = stratum.remedy if len(sizes) > 2 else _ANY_STRATUM.remedy
    if sizes.min() < needed:
        advice = f", or set splits to {{scheme: kfold, folds: {counts.min()}}}" if counts.min() >= 3 else ""
        raise InputError(
            f"{stratum.noun.capitalize()} {sizes.idxmin()!r} has {sizes.min()} samples, but {purpose} need {needed}; "
            f"{remedy}{advice}."
        )
    if counts.min() < needed:
        raise UnevenFoldsError(
            f"{stratum.noun.capitalize()} {counts.idxmin()!r} has {counts.min()} groups, but {purpose} need {needed}; "
            f"{remedy}, or change the groups."
        )
