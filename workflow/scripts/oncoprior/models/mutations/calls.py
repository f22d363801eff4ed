"""What the models of mutations share: sparse calls, burden, and the genes that burden does not explain."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from oncoprior.cohort.burden import BURDEN, burden_among_others, chances_from_burden
from oncoprior.models.base import Model, Rows
from oncoprior.models.scaling import Scaler

# The burden from which a tumour's calls are mostly passengers, so that each says less.
_DILUTION = 50


class Calls(NamedTuple):
    matrix: sparse.csr_array  # tumours x genes; a missing value is the gene's rate in training
    burden: np.ndarray

    @property
    def weights(self) -> np.ndarray:
        """How much one call of each tumour counts, as a column."""
        return (1 + self.burden[:, None] / _DILUTION) ** -0.5


class OnCalls(Model):
    """A count is 1, and a fraction the chance of a call. Burden is explained as a unit of its own, after the genes."""

    def _fit_scaler(self, values: np.ndarray) -> Scaler:
        measured = len(values) - np.isnan(values).sum(0)
        rates = ((values > 0).sum(0) / np.maximum(measured, 1)).astype(np.float32)
        return Scaler(np.zeros_like(rates), np.ones_like(rates), rates, np.ones_like(rates))

    def _matrix(self, values: np.ndarray) -> sparse.csr_array:
        genes, rows = np.divmod(np.flatnonzero(values.T != 0), len(values))  # faster than np.nonzero
        cells, rates = values[rows, genes], self.scaler_.mean[genes]
        # A gene that no training tumour has changed is not counted, since a new patient's file loses it.
        cells = np.where(np.isnan(cells), rates, cells.clip(0, 1) * (rates > 0))
        return sparse.csr_array((cells, (rows, genes)), shape=values.shape)

    def _calls(self, values: np.ndarray) -> Calls:
        matrix = self._matrix(values)
        return Calls(matrix, matrix.sum(1))

    def _fit(self, rows: Rows) -> None:
        matrix, training = self._matrix(rows.values), ~rows.validation
        self._fit_calls(Calls(matrix[training], burden_among_others(matrix)[training]), rows.labels[training])

    @abstractmethod
    def _fit_calls(self, calls: Calls, labels: np.ndarray) -> None: ...

    @property
    def explained_units(self) -> list[str]:
        return [*self.features_, BURDEN]

    def _support(self, genes: np.ndarray, of_genes: np.ndarray, of_burden: np.ndarray | float) -> np.ndarray:
        """Tumours x `explained_units`, from the support of some `genes`."""
        support = np.zeros((len(of_genes), len(self.features_) + 1), np.float32)
        support[:, genes], support[:, -1] = of_genes, of_burden
        return support


def screen_genes(calls: Calls, labels: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` genes whose calls in some class depart most from what the burdens predict, and their z-scores."""
    member = np.eye(labels.max() + 1)[labels]
    observed, sizes = calls.matrix.T @ member, member.sum(0)
    totals, total_of = np.unique(observed.sum(1).round(), return_inverse=True)
    expected = (chances_from_burden(totals, calls.burden) @ member)[total_of]
    others = [counts.sum(-1, keepdims=True) - counts for counts in (observed, expected, sizes)]
    scores = np.sqrt((_deviance(observed, expected, sizes) + _deviance(*others)).clip(0)).max(1)
    chosen = np.argsort(-scores, kind="stable")[:count]
    return chosen, scores[chosen]


def _deviance(observed: np.ndarray, expected: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    sides = (observed.clip(0), expected), ((sizes - observed).clip(0), sizes - expected)
    return 2 * np.sum([xlogy(seen, seen / due.clip(1e-9)) for seen, due in sides], axis=0)
