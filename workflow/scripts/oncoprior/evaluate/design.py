"""Who was tested, and how often: the patients behind the rows of a prediction table."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from oncoprior.evaluate.metrics import as_positions

_MIN_GROUPS = 20
_MOST_SAMPLES_OF_A_PATIENT = 10


@dataclass(frozen=True)
class Design:
    """Each array numbers the test rows from 0."""

    labels: np.ndarray
    folds: np.ndarray
    patients: np.ndarray
    clusters: np.ndarray  # whose rows may err together: groups, or patients where the groups are a handful of sites

    @classmethod
    def of(
        cls, labels: np.ndarray, groups: np.ndarray, samples: np.ndarray | None = None, folds: np.ndarray | None = None
    ) -> Self:
        """A group counts as one patient, unless it is both large and of several classes, as a site is."""
        groups = pd.factorize(groups)[0]
        samples = np.arange(len(labels)) if samples is None else pd.factorize(samples)[0]
        sizes, classes = (np.diff(_crosstab(groups, values).indptr) for values in (samples, labels))
        is_site = (sizes > _MOST_SAMPLES_OF_A_PATIENT) & (classes > 1)
        patients = pd.factorize(np.where(is_site[groups], -1 - samples, groups))[0]
        folds = np.zeros(len(labels), int) if folds is None else pd.factorize(folds)[0]
        return cls(labels, folds, patients, groups if len(sizes) >= _MIN_GROUPS else patients)

    @classmethod
    def of_table(cls, rows: pd.DataFrame) -> Self:
        """From one model's predictions. Without a column of groups, each sample is a patient."""
        columns = (rows.get("group", rows["sample"]), rows["sample"], rows["fold"])
        return cls.of(as_positions(rows)[0], *(column.to_numpy() for column in columns))

    def rows_per_patient(self) -> np.ndarray:
        """For each row, its class's rows over Kish's effective number of the class's patients."""
        counts = _crosstab(self.labels, self.patients)
        return (counts.power(2).sum(1) / np.maximum(counts.sum(1), 1))[self.labels]

    def cluster_sums(self, values: np.ndarray, by_fold: bool = False) -> np.ndarray:
        """`values` is rows x anything."""
        keys = pd.factorize(self.clusters * (self.folds.max() + 1) + self.folds)[0] if by_fold else self.clusters
        return _crosstab(keys, np.arange(len(keys))) @ values


def _crosstab(first: np.ndarray, second: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(first)), (first, second)))
