"""What planning a task asks of its target: the labels, their strata, and the columns that leak them."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.kinds import TableKind
from oncoprior.cohort.splits import Stratum
from oncoprior.cohort.targets import Part
from oncoprior.sources.gene_names import GeneNames

# By sample. A target of one column is a series.
Labels: TypeAlias = pd.Series | pd.DataFrame


class Leakage(NamedTuple):
    leaks: dict[str, list[str]]  # the columns of each field that repeats the labels
    markers: dict[str, str]  # what each column all but gives, though it shows no sign of being a copy
    leaked: dict[str, str]  # what a leak gives, where that is only a part of the labels


class Overlap(NamedTuple):
    """The samples of two cohorts whose labels can be compared."""

    training: pd.Index
    outside: pd.Index
    counts: dict[str, int]  # of what the cohorts share, by its plural
    advice: list[str]  # for when that is too little


class Outcome(Part, ABC):
    slot = "outcome"
    columns: ClassVar[tuple[str, ...]] = ("label",)  # that hold the labels in splits and predictions
    stratum: ClassVar[Stratum]
    leak_words: ClassVar[str] = "they repeat the label"
    marker_words: ClassVar[str] = "each alone all but gives the label"

    @abstractmethod
    def read(self, sheet: pd.DataFrame, label: Any, samples: pd.Index, **rules: Any) -> tuple[Labels, list[Step]]:
        """The labels of those `samples` that have one. `label` and `rules` are as for `plan_task`."""

    @abstractmethod
    def sheet_columns(self, label: Any, rules: dict[str, Any]) -> list[str]:
        """The columns that the labels are made from, the main one first. No model may see them."""

    @abstractmethod
    def strata(self, labels: Labels) -> pd.Series:
        """The name of each sample's stratum. Every fold gets its share of each."""

    @abstractmethod
    def find_leakage(self, table: pd.DataFrame, kind: TableKind, labels: Labels, names: GeneNames) -> Leakage:
        """`labels` are of samples that the table has."""

    @abstractmethod
    def check_gaps(self, table: str, present: np.ndarray, labels: Labels) -> None:
        """Refuse a table if which samples it has gives the labels away."""

    def overlap(self, training: Labels, outside: Labels) -> Overlap:
        return Overlap(training.index, outside.index, {}, [])

    def labels_in(self, table: pd.DataFrame) -> Labels:
        return table[list(self.columns)].squeeze(axis=1)

    def label_columns(self, labels: Labels) -> pd.DataFrame:
        return pd.DataFrame(labels).set_axis(self.columns, axis=1)

    def prediction_table(self, labels: Labels, roles: pd.Series, predicted: pd.DataFrame) -> pd.DataFrame:
        """What every model writes: sample, fold, role, the labels and `predicted`. `roles` is named after its fold."""
        facts = pd.DataFrame({"sample": labels.index, "fold": roles.name, "role": roles.to_numpy()})
        return facts.join([part.reset_index(drop=True) for part in (self.label_columns(labels), predicted)])
