"""The RBF support vector machine of the GINCCo paper's comparison."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import softmax
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from oncoprior.models.archive import State
from oncoprior.models.balance import row_weights
from oncoprior.models.base import Model, Rows

if TYPE_CHECKING:
    import optuna


@dataclass(eq=False, repr=False)
class SVM(Model):
    """One machine per class. Its probabilities are a softmax of the margins, and are not calibrated.

    `cost` is C, and `sharpness` multiplies scikit-learn's "scale" gamma.
    """

    cost: float = 1.0
    sharpness: float = 1.0
    seed: int = 0
    class_balance: float = 1.0

    @staticmethod
    def search_space(trial: "optuna.Trial") -> dict[str, Any]:
        return {
            "cost": trial.suggest_float("cost", 0.1, 100, log=True),
            "sharpness": trial.suggest_float("sharpness", 0.03, 3, log=True),
        }

    def _fit(self, rows: Rows) -> None:
        scaled, labels = self.scaler_.transform(rows.values[~rows.validation]), rows.labels[~rows.validation]
        self.gamma_ = self.sharpness / max(scaled.shape[1] * float(scaled.var()), 1e-12)
        # One matrix product serves all classes; libsvm's own kernel loop is slow on wide tables.
        kernel, balance = rbf_kernel(scaled, gamma=self.gamma_), row_weights(labels, self.class_balance)
        duals, self.intercepts_ = np.zeros((len(scaled), len(self.classes_))), np.zeros(len(self.classes_))
        for label in range(len(self.classes_)):
            machine = SVC(C=self.cost, kernel="precomputed").fit(kernel, labels == label, balance)
            duals[machine.support_, label], self.intercepts_[label] = machine.dual_coef_[0], machine.intercept_[0]
        self.vectors_, self.duals_ = scaled[duals.any(1)], duals[duals.any(1)]

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        kernel = rbf_kernel(self.scaler_.transform(values), self.vectors_, gamma=self.gamma_)
        return softmax(2 * (kernel @ self.duals_ + self.intercepts_), axis=1)

    def _state(self) -> State:
        return {"gamma": self.gamma_, "vectors": self.vectors_, "duals": self.duals_, "intercepts": self.intercepts_}

    def _restore(self, state: State) -> None:
        self.gamma_, self.vectors_ = state["gamma"], state["vectors"]
        self.duals_, self.intercepts_ = state["duals"], state["intercepts"]
