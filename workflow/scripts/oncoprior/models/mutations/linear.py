"""Logistic regressions on a smooth curve of burden, alone or with the genes that stand out from it."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Tags

from oncoprior.cohort.columns import columns_by_table
from oncoprior.cohort.kinds import table_kind
from oncoprior.errors import InputError
from oncoprior.models.archive import State
from oncoprior.models.balance import row_weights
from oncoprior.models.linear import per_class
from oncoprior.models.mutations.calls import Calls, OnCalls, screen_genes

_BUMPS, _FREEDOM, _MOST_GENES = 8, 3, 2000
# A gene starts to count at the first z-score, and counts in full from the second.
_SCREEN = (2, 6)


@dataclass(eq=False, repr=False)
class Drivers(OnCalls):
    """Each gene is scaled by how far it stands out from burden, so that the penalty falls on the passengers."""

    seed: int = 0
    class_balance: float = 0.0

    def _choose(self, calls: Calls, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        genes, scores = screen_genes(calls, labels, _MOST_GENES)
        scales = np.interp(scores, _SCREEN, [0, 1])
        return genes[scales > 0], scales[scales > 0]

    def _inputs(self, calls: Calls) -> sparse.csr_array:
        """The chosen genes, and then bumps along the log of burden."""
        low, high = self.reach_
        place = (np.log1p(calls.burden).clip(low, high) - low) / max(high - low, 1e-6) * (_BUMPS - 1)
        bumps = np.exp(-0.5 * (place[:, None] - np.arange(_BUMPS)) ** 2)
        return sparse.hstack([calls.matrix[:, self.genes_] * self.scales_ * calls.weights, bumps], "csr", np.float32)

    def _fit_calls(self, calls: Calls, labels: np.ndarray) -> None:
        self.genes_, self.scales_ = self._choose(calls, labels)
        self.reach_ = np.quantile(np.log1p(calls.burden), [0.005, 0.995])
        inputs, solver = self._inputs(calls), LogisticRegression(C=_FREEDOM, tol=1e-3, solver="newton-cg", max_iter=30)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            solver.fit(inputs, labels, row_weights(labels, self.class_balance))
        self.weights_, self.intercepts_ = per_class(solver)
        self.centre_ = inputs.mean(0)

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return softmax((self._inputs(self._calls(values)) @ self.weights_.T + self.intercepts_).astype(float), axis=1)

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        inputs = self._inputs(self._calls(values)).toarray() - self.centre_
        support = inputs * (self.weights_ - self.weights_.mean(0))[targets]
        return self._support(self.genes_, support[:, :-_BUMPS], support[:, -_BUMPS:].sum(1))

    def _state(self) -> State:
        return {
            name: getattr(self, f"{name}_") for name in ("genes", "scales", "reach", "weights", "intercepts", "centre")
        }

    def _restore(self, state: State) -> None:
        for name, value in state.items():
            setattr(self, f"{name}_", value)


@dataclass(eq=False, repr=False)
class Burden(Drivers):
    """The baseline that knows how many genes a tumour has mutated, and not which.

    `tables` maps each table's name to its kind, as for the ensemble. Without it, every column is counted.
    """

    class_balance: float = 1.0
    tables: dict[str, str] | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags

    @property
    def _counted(self) -> list[str]:
        return [table for table, kind in (self.tables or {}).items() if table_kind(kind).has_burden]

    def check_settings(self) -> None:
        if self.tables and not self._counted:
            raise InputError(f"Burden counts mutations, and {', '.join(self.tables)} holds none; remove the model.")

    def _usable(self, columns: list[str]) -> list[str]:
        self.check_settings()
        if not self.tables:
            return columns
        own = columns_by_table(columns, self.tables)
        return [column for table in self._counted for column in own[table]]

    def _choose(self, calls: Calls, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.empty(0, int), np.empty(0)
