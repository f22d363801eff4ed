"""Stratified splits that keep each group on one side."""

import warnings

import numpy as np
import pandas as pd

from oncoprior.errors import InputError

FINAL = "final"
TRAIN, VALIDATION, TEST = "train", "validation", "test"


def assign_folds(labels: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each row's fold. There are fewer than `folds` where classes or groups are too few."""
    # Several jobs need only this module's names, and scikit-learn takes most of a second to import.
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    group_count = len(pd.unique(groups))
    folds = max(2, min(folds, group_count, np.unique(labels, return_counts=True)[1].max()))
    grouped = group_count < len(groups)
    splitter = (StratifiedGroupKFold if grouped else StratifiedKFold)(folds, shuffle=True, random_state=seed)
    fold_of = np.empty(len(labels), int)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        for fold, (_, rows) in enumerate(splitter.split(labels, labels, groups if grouped else None)):
            fold_of[rows] = fold
    return fold_of


def hold_out(labels: np.ndarray, groups: np.ndarray, share: float, seed: int) -> np.ndarray:
    """Mark about `share` of the rows, leaving some of every class unmarked."""
    fold_of = assign_folds(labels, groups, round(1 / share), seed)
    for fold in np.unique(fold_of):
        if set(labels[fold_of != fold]) == set(labels):
            return fold_of == fold
    raise InputError("Too few samples or groups to keep every class in training; merge or drop the smallest class.")


def make_splits(labels: pd.Series, groups: pd.Series, scheme: str, folds: int, seed: int) -> pd.DataFrame:
    """Samples x folds, holding each sample's role. The `final` fold, for the saved model, has no test rows.

    `kfold` tests every sample once, and validates on about 1/8 of the rest. `repeats` draws 80:20 splits, and
    validates on a quarter of the 80.
    """
    classes, group_of = labels.to_numpy(), groups.to_numpy()
    if scheme == "kfold":
        _require_per_class(labels, groups, max(folds, 3), f"{folds} folds")
        fold_of = assign_folds(classes, group_of, folds, seed)
        tests, share = [fold_of == fold for fold in range(folds)], 1 / 8
    else:
        _require_per_class(labels, groups, 5, "80:20 splits")
        repeat_seeds = np.random.SeedSequence(seed).generate_state(folds)
        tests, share = [hold_out(classes, group_of, 0.2, repeat_seed) for repeat_seed in repeat_seeds], 1 / 4
    roles = {}
    for fold, test in [*enumerate(tests), (FINAL, np.zeros(len(labels), bool))]:
        role = np.full(len(labels), TEST, object)
        role[~test] = np.where(hold_out(classes[~test], group_of[~test], share, seed), VALIDATION, TRAIN)
        roles[str(fold)] = role
    return pd.DataFrame(roles, labels.index)


def _require_per_class(labels: pd.Series, groups: pd.Series, needed: int, purpose: str) -> None:
    counts = groups.groupby(labels).nunique()
    if counts.min() < needed:
        unit = "samples" if groups.is_unique else "groups"
        raise InputError(
            f"Class {counts.idxmin()!r} has {counts.min()} {unit}, but {purpose} need {needed}; "
            "list it under the task's merge or drop, or use fewer folds."
        )
