"""Who was tested, and how often: the patients behind the rows of a prediction table."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from oncoprior.cohort.targets.outcome import Outcome

_MIN_GROUPS = 20
_MOST_SAMPLES_OF_A_PATIENT = 10


@dataclass(frozen=True)
class Design:
    """Each array numbers the test rows from 0."""

    strata: np.ndarray
    folds: np.ndarray
    patients: np.ndarray
    clusters: np.ndarray  # whose rows may err together: groups, or patients where the groups are a handful of sites

    @classmethod
    def of(
        cls, strata: np.ndarray, groups: np.ndarray, samples: np.ndarray | None = None, folds: np.ndarray | None = None
    ) -> Self:
        """A group counts as one patient, unless it is both large and of several strata, as a site is."""
        strata, groups = pd.factorize(strata)[0], pd.factorize(groups)[0]
        samples = np.arange(len(strata)) if samples is None else pd.factorize(samples)[0]
        sizes, spans = (np.diff(_crosstab(groups, values).indptr) for values in (samples, strata))
        is_site = (sizes > _MOST_SAMPLES_OF_A_PATIENT) & (spans > 1)
        patients = pd.factorize(np.where(is_site[groups], -1 - samples, groups))[0]
        folds = np.zeros(len(strata), int) if folds is None else pd.factorize(folds)[0]
        return cls(strata, folds, patients, groups if len(sizes) >= _MIN_GROUPS else patients)

    @classmethod
    def of_table(cls, rows: pd.DataFrame, target: str) -> Self:
        """From one model's predictions. Without a column of groups, each sample is a patient."""
        outcome = Outcome.of(target)
        strata = outcome.strata(outcome.labels_in(rows))
        columns = (strata, rows.get("group", rows["sample"]), rows["sample"], rows["fold"])
        return cls.of(*(column.to_numpy() for column in columns))

    def rows_per_patient(self) -> np.ndarray:
        """For each row, its stratum's rows over Kish's effective number of the stratum's patients."""
        counts = _crosstab(self.strata, self.patients)
        return (counts.power(2).sum(1) / np.maximum(counts.sum(1), 1))[self.strata]

    def cluster_sums(self, values: np.ndarray, by_fold: bool = False) -> np.ndarray:
        """`values` is rows x anything."""
        keys = pd.factorize(self.clusters * (self.folds.max() + 1) + self.folds)[0] if by_fold else self.clusters
        return _crosstab(keys, np.arange(len(keys))) @ values


def _crosstab(first: np.ndarray, second: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(first)), (first, second)))
