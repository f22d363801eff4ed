"""Boosted trees on burden and the few genes that stand out from it, for what genes say together."""

from dataclasses import dataclass

import numpy as np
import xgboost
from scipy import sparse

from oncoprior.models.archive import State
from oncoprior.models.boosting import pack, tree_support, unpack
from oncoprior.models.mutations.calls import Calls, OnCalls, screen_genes

_GENES, _ROUNDS = 150, 120
_SETTINGS = {"max_depth": 4, "eta": 0.1, "subsample": 0.7, "min_child_weight": 0.5, "max_bin": 32}
# What a split chooses from: a share of the genes, but all of a short panel.
_GENES_PER_SPLIT = 23


@dataclass(eq=False, repr=False)
class DriverTrees(OnCalls):
    seed: int = 0

    def _inputs(self, calls: Calls, labels: np.ndarray | None = None) -> xgboost.DMatrix:
        """XGBoost passes over the cells that a sparse matrix leaves out, so a gap is rounded to its likelier value."""
        genes = calls.matrix[:, self.genes_] > 0.5
        return xgboost.DMatrix(sparse.hstack([genes, np.log(2 + calls.burden)[:, None]], "csr", np.float32), labels)

    def _fit_calls(self, calls: Calls, labels: np.ndarray) -> None:
        self.genes_ = screen_genes(calls, labels, _GENES)[0]
        task = {"objective": "multi:softprob", "num_class": len(self.classes_), "seed": self.seed}
        share = {"colsample_bynode": min(1.0, _GENES_PER_SPLIT / (len(self.genes_) + 1))}
        self.booster_ = xgboost.train(_SETTINGS | task | share, self._inputs(calls, labels), _ROUNDS)

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.booster_.predict(self._inputs(self._calls(values))).astype(float)

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        support = tree_support(self.booster_, self._inputs(self._calls(values)), targets)
        return self._support(self.genes_, support[:, :-1], support[:, -1])

    def _state(self) -> State:
        return {"genes": self.genes_, "booster": pack(self.booster_)}

    def _restore(self, state: State) -> None:
        self.genes_, self.booster_ = state["genes"], unpack(state["booster"])
