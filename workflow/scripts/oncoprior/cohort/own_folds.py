"""Folds, or a single split into training and test samples, that a column of the sample sheet gives."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.labels import column
from oncoprior.cohort.selection import select
from oncoprior.cohort.splits import TEST, TRAIN, VALIDATION, Stratum, assign_roles
from oncoprior.cohort.ties import Tie, link
from oncoprior.errors import InputError
from oncoprior.sources.cells import few, fold, key

MAX_FOLDS = 100

_ROLES = {
    TRAIN: "train(ing)?|discovery|derivation",
    VALIDATION: "val(id(ation)?)?|dev|tun(e|ing)",
    TEST: "test(ing)?|h[eo]ldout|external",
}
_DRAW = "remove the task's folds and splits, so that folds are drawn"
_YES_NO = [("1", "0"), ("true", "false"), ("yes", "no")]


class OwnFolds(NamedTuple):
    """The values of a column, folded, by what they stand for. Any other value is always trained on."""

    cells: pd.Series
    tested: list[str]  # one for each fold
    validating: str | None = None

    @classmethod
    def read(cls, sheet: pd.DataFrame, name: str, where: Mapping[str, Any]) -> "OwnFolds":
        cells = column(sheet, name).loc[select(sheet, sheet.index, where)[0]].dropna().map(fold)
        values = sorted(set(cells), key=lambda value: re.sub(r"\d+", lambda digits: digits[0].zfill(12), value))
        if not 2 <= len(values) <= MAX_FOLDS:
            raise InputError(
                f"Column {cells.name!r} has {len(values)} different values, so it gives no folds; set folds to a "
                f"column that says train or test, or that names 2 to {MAX_FOLDS} folds."
            )
        # A column such as is_test says the role in its title.
        for yes, no in _YES_NO:
            if {yes, no} == set(values) and (role := _role(re.sub("^(is|in)", "", key(str(cells.name))))):
                return cls(cells, [no if role == TRAIN else yes])
        by_role = {role: [value for value in values if _role(value) == role] for role in (*_ROLES, None)}
        if not by_role[TEST] and not by_role[VALIDATION]:
            # -1 is scikit-learn's mark for samples that are never tested.
            if tested := [value for value in by_role[None] if value != "-1"]:
                return cls(cells, tested)
        elif len(held := by_role[TEST] + by_role[VALIDATION]) == 1 and len(values) == 2:
            return cls(cells, held)
        elif all(len(by_role[role]) == 1 for role in _ROLES) and not by_role[None]:
            return cls(cells, by_role[TEST], by_role[VALIDATION][0])
        raise InputError(
            f"Column {cells.name!r} holds {few(values, 6)}, of which it is not clear which to test on; "
            "keep one training and one test value with where, or set folds to a column that numbers the folds."
        )

    def step(self, samples: pd.Index) -> Step:
        """The audit's record of the `samples` that have a part."""
        sizes = self.cells.reindex(samples).value_counts()
        tested = ", ".join(f"{value} ({sizes.get(value, 0)})" for value in self.tested)
        reason = f"have a value in column {self.cells.name}; "
        reason += f"one test set: {tested}" if len(self.tested) == 1 else f"tested in turn, as folds 0 and up: {tested}"
        if self.validating:
            reason += f"; validated on {self.validating} ({sizes.get(self.validating, 0)})"
        return Step("own folds", "samples", len(samples), int(sizes.sum()), reason)

    def roles(self, strata: pd.Series, ties: list[Tie], seed: int, stratum: Stratum) -> pd.DataFrame:
        """As `make_splits`, for samples that all have a value."""
        cells, title = self.cells.loc[strata.index], self.cells.name
        parts = cells.where(cells.isin([*self.tested, self.validating]), "")
        for tie in ties:
            if apart := [pair for pair in tie.pairs if parts[pair[0]] != parts[pair[1]]]:
                first, second = apart[0]
                raise InputError(
                    f"Column {title!r} parts samples that {tie.reason}, such as {first!r} ({cells[first]}) and "
                    f"{second!r} ({cells[second]}); give them one value there, or {tie.remedy}, or {_DRAW}."
                )
        for value in self.tested:
            if (count := strata[cells == value].nunique()) < 2:
                raise InputError(
                    f"The samples with {value!r} in column {title!r} are of {count} {stratum.noun}, which cannot be "
                    f"scored; give them another value there, or {_DRAW}."
                )
            if lost := set(strata) - set(strata[~cells.isin([value, self.validating])]):
                raise InputError(
                    f"{stratum.noun.capitalize()} {min(lost)!r} has no training sample when {value!r} of column "
                    f"{title!r} is tested; {stratum.remedy}, or {_DRAW}."
                )
        tests = [(cells == value).to_numpy() for value in self.tested]
        roles = assign_roles(strata, link(strata.index, ties), tests, 1 / 8 if len(tests) > 1 else 1 / 4, seed)
        if self.validating and (cells == self.validating).any():
            roles["0"] = parts.map({"": TRAIN, self.validating: VALIDATION, self.tested[0]: TEST})
        return roles


def _role(value: str) -> str | None:
    named = (role for role, words in _ROLES.items() if re.fullmatch(f"({words})(set|cohort|data)?", key(value)))
    return next(named, None)
