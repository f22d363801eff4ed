"""Linear baselines, with class-balanced losses."""

import warnings
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from scipy.special import log_softmax, softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from oncoprior.models.archive import State
from oncoprior.models.base import Model, Rows
from oncoprior.models.selection import class_contrasts

if TYPE_CHECKING:
    import optuna

Fit = tuple[np.ndarray, np.ndarray]  # classes x features, and an intercept per class


@dataclass(eq=False)
class _Linear(Model):
    """`freedom` is the inverse of the penalty. Left unset, it is chosen on the validation rows."""

    freedom: float | None = None
    seed: int = 0
    path: ClassVar[Sequence[float]] = (0.1, 0.3, 1, 3, 10, 30, 100)

    @staticmethod
    def search_space(trial: "optuna.Trial") -> dict[str, Any]:
        return {"freedom": trial.suggest_float("freedom", 0.03, 300, log=True)}

    @abstractmethod
    def _fits(self, scaled: np.ndarray, labels: np.ndarray, path: Sequence[float]) -> Iterator[Fit]: ...

    def _fit(self, rows: Rows) -> None:
        training = self.scaler_.transform(rows.values[~rows.validation] if rows.validation.any() else rows.values)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            fits = list(
                self._fits(training, rows.labels[~rows.validation], [self.freedom] if self.freedom else self.path)
            )
        if len(fits) > 1:
            held, truth = self.scaler_.transform(rows.values[rows.validation]), rows.labels[rows.validation]
            fits.sort(key=lambda fit: _balanced_loss(held @ fit[0].T + fit[1], truth))
        self.weights_, self.intercepts_ = fits[0]

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return softmax((self.scaler_.transform(values) @ self.weights_.T + self.intercepts_).astype(float), axis=1)

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.scaler_.transform(values) * (self.weights_ - self.weights_.mean(0))[targets]

    def _state(self) -> State:
        return {"weights": self.weights_, "intercepts": self.intercepts_}

    def _restore(self, state: State) -> None:
        self.weights_, self.intercepts_ = state["weights"], state["intercepts"]


@dataclass(eq=False)
class Logistic(_Linear):
    """Multinomial regression with an L2 penalty that grows with the number of features.

    Each round of `focus` refits with the features scaled by their last weights, which approaches a group lasso.
    """

    focus: int = 0

    def _fits(self, scaled: np.ndarray, labels: np.ndarray, path: Sequence[float]) -> Iterator[Fit]:
        solver = LogisticRegression(class_weight="balanced", tol=1e-3, max_iter=200, warm_start=not self.focus)

        def solve(inputs: np.ndarray, freedom: float) -> Fit:
            total_variance = float(np.einsum("ij,ij->j", inputs, inputs).sum()) / len(inputs)
            return _per_class(solver.set_params(C=freedom / max(total_variance, 1e-12)).fit(inputs, labels))

        for freedom in path:
            if not self.focus:
                yield solve(scaled, freedom)
                continue
            emphasis = np.linalg.norm(class_contrasts(scaled, labels), axis=0)
            for _ in range(self.focus + 1):
                emphasis /= max(emphasis.mean(), 1e-12)
                weights, intercepts = solve(scaled * emphasis, freedom)
                weights *= emphasis
                emphasis = np.sqrt(np.linalg.norm(weights, axis=0))
            yield weights, intercepts


@dataclass(eq=False)
class Lasso(_Linear):
    """A logistic regression with an L1 penalty for each class against the rest."""

    path: ClassVar[Sequence[float]] = (0.3, 1, 3)

    def _fits(self, scaled: np.ndarray, labels: np.ndarray, path: Sequence[float]) -> Iterator[Fit]:
        balance = compute_sample_weight("balanced", labels)
        for freedom in path:
            solver = LogisticRegression(
                C=freedom / 10, l1_ratio=1, solver="liblinear", tol=1e-2, random_state=self.seed
            )
            sides = [_per_class(solver.fit(scaled, labels == label, balance)) for label in np.unique(labels)]
            yield np.stack([w[1] - w[0] for w, _ in sides]), np.array([b[1] - b[0] for _, b in sides])


@dataclass(eq=False)
class Ridge(_Linear):
    """Least squares on labels of -1 and 1. Its probabilities are a softmax of the scores, and are not calibrated."""

    def _fits(self, scaled: np.ndarray, labels: np.ndarray, path: Sequence[float]) -> Iterator[Fit]:
        for freedom in path:
            weights, intercepts = _per_class(
                RidgeClassifier(scaled.shape[1] / freedom, class_weight="balanced").fit(scaled, labels)
            )
            # For two classes near the boundary, the log odds are twice the least-squares score.
            yield 2 * weights, 2 * intercepts


def _per_class(solver: LogisticRegression | RidgeClassifier) -> Fit:
    weights, intercepts = np.array(solver.coef_, np.float32, ndmin=2), np.array(solver.intercept_, np.float32, ndmin=1)
    if len(weights) == 1:
        return np.concatenate([-weights, weights]) / 2, np.concatenate([-intercepts, intercepts]) / 2
    return weights, intercepts


def _balanced_loss(logits: np.ndarray, labels: np.ndarray) -> float:
    losses = -log_softmax(logits, axis=1)[np.arange(len(labels)), labels]
    return float(losses @ compute_sample_weight("balanced", labels))
