"""Naive Bayes over every gene, which gathers the faint evidence of passengers."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from oncoprior.models.archive import State
from oncoprior.models.mutations.calls import Calls, OnCalls

_PRIOR_CALLS = 2


@dataclass(eq=False, repr=False)
class Rates(OnCalls):
    """Given how many calls a tumour has, how much likelier each class is to put them in these genes."""

    seed: int = 0

    def _fit_calls(self, calls: Calls, labels: np.ndarray) -> None:
        observed = calls.matrix.T @ (np.eye(len(self.classes_))[labels] * calls.weights)
        by_gene = observed.sum(1) + 1e-9
        shares = by_gene / by_gene.sum()
        ratios = (observed + _PRIOR_CALLS) / (np.outer(shares, observed.sum(0)) + _PRIOR_CALLS)
        self.weights_ = np.log(ratios / (shares @ ratios)).astype(np.float32)

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        calls = self._calls(values)
        return softmax((calls.matrix @ self.weights_ * calls.weights).astype(float), axis=1)

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        calls, weights = self._calls(values), self.weights_ - self.weights_.mean(1, keepdims=True)
        support = (calls.matrix * calls.weights * weights.T[targets]).toarray()
        return self._support(np.arange(len(weights)), support, 0)

    def _state(self) -> State:
        return {"weights": self.weights_}

    def _restore(self, state: State) -> None:
        self.weights_ = state["weights"]
