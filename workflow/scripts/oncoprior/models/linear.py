"""Linear baselines."""

import warnings
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from scipy.special import log_softmax, softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, RidgeClassifier

from oncoprior.models.archive import State
from oncoprior.models.balance import row_weights
from oncoprior.models.base import Model, Rows
from oncoprior.models.selection import class_contrasts, thin_svd, top_features

if TYPE_CHECKING:
    import optuna

Fit = tuple[np.ndarray, np.ndarray]  # classes x features, and an intercept per class
# A wide table is solved within the span of its rows, up to the height at which finding that span costs more.
_WIDE, _MOST_ROWS = 3, 3000
_CANDIDATES, _MOST_FOCUSED = 1000, 5000


@dataclass(eq=False, repr=False)
class _Linear(Model):
    """`freedom` is the inverse of the penalty. Left unset, it is chosen on the validation rows, or is 1 without any."""

    freedom: float | None = None
    seed: int = 0
    class_balance: float = field(default=1.0, kw_only=True)
    path: ClassVar[Sequence[float]] = (0.1, 0.3, 1, 3, 10, 30, 100)

    @staticmethod
    def search_space(trial: "optuna.Trial") -> dict[str, Any]:
        return {"freedom": trial.suggest_float("freedom", 0.03, 300, log=True)}

    @abstractmethod
    def _fits(self, scaled: np.ndarray, labels: np.ndarray, path: Sequence[float]) -> Iterator[Fit]: ...

    def _fit(self, rows: Rows) -> None:
        training = self.scaler_.transform(rows.values[~rows.validation] if rows.validation.any() else rows.values)
        path = [self.freedom or 1] if self.freedom or not rows.validation.any() else self.path
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            fits = list(self._fits(training, rows.labels[~rows.validation], path))
        if len(fits) > 1:
            held, truth = self.scaler_.transform(rows.values[rows.validation]), rows.labels[rows.validation]
            weights = np.eye(len(self.classes_))[truth] * row_weights(truth, self.class_balance)[:, None]
            fits.sort(key=lambda fit: -(weights * log_softmax(held @ fit[0].T + fit[1], axis=1)).sum())
        self.weights_, self.intercepts_ = fits[0]

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return softmax((self.scaler_.transform(values) @ self.weights_.T + self.intercepts_).astype(float), axis=1)

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.scaler_.transform(values) * (self.weights_ - self.weights_.mean(0))[targets]

    def _state(self) -> State:
        return {"weights": self.weights_, "intercepts": self.intercepts_}

    def _restore(self, state: State) -> None:
        self.weights_, self.intercepts_ = state["weights"], state["intercepts"]


@dataclass(eq=False, repr=False)
class Logistic(_Linear):
    """Multinomial regression with an L2 penalty that grows with the number of features.

    Each round of `focus` refits with the features scaled by their last weights, which approaches a group lasso.
    It starts from the 5,000 top-ranked features.
    """

    focus: int = 0

    def _fits(self, scaled: np.ndarray, labels: np.ndarray, path: Sequence[float]) -> Iterator[Fit]:
        solver = LogisticRegression(tol=1e-3, max_iter=200, warm_start=not self.focus)
        balance = row_weights(labels, self.class_balance)

        def solve(inputs: np.ndarray, freedom: float) -> Fit:
            total_variance = float(np.einsum("ij,ij->j", inputs, inputs).sum()) / len(inputs)
            return per_class(solver.set_params(C=freedom / max(total_variance, 1e-12)).fit(inputs, labels, balance))

        if not self.focus:
            yield from _by_thin_svd(solve, scaled, path)
            return
        chosen = top_features(scaled, labels, _MOST_FOCUSED)
        narrow = scaled.take(chosen, axis=1)
        for freedom in path:
            emphasis = np.linalg.norm(class_contrasts(narrow, labels), axis=0)
            for _ in range(self.focus + 1):
                emphasis /= max(emphasis.mean(), 1e-12)
                weights, intercepts = next(_by_thin_svd(solve, narrow * emphasis, [freedom]))
                weights *= emphasis
                emphasis = np.sqrt(np.linalg.norm(weights, axis=0))
            wide = np.zeros((len(weights), scaled.shape[1]), np.float32)
            wide[:, chosen] = weights
            yield wide, intercepts


@dataclass(eq=False, repr=False)
class Lasso(_Linear):
    """A logistic regression with an L1 penalty for each class against the rest."""

    path: ClassVar[Sequence[float]] = (0.3, 1, 3)

    def _fits(self, scaled: np.ndarray, labels: np.ndarray, path: Sequence[float]) -> Iterator[Fit]:
        balance = row_weights(labels, self.class_balance)
        for freedom in path:
            sides = [self._one_side(scaled, labels == label, balance, freedom / 10) for label in np.unique(labels)]
            yield np.stack([weights for weights, _ in sides]), np.array([intercept for _, intercept in sides])

    def _one_side(self, scaled: np.ndarray, inside: np.ndarray, balance: np.ndarray, cost: float) -> Fit:
        """Solves for the likeliest features, then adds any other whose gradient outweighs the penalty."""
        solver = LogisticRegression(C=cost, l1_ratio=1, solver="liblinear", tol=1e-2, random_state=self.seed)
        chosen, weights = np.zeros(scaled.shape[1], bool), np.zeros(scaled.shape[1], np.float32)
        pull = np.abs((balance * (inside - np.average(inside, weights=balance))).astype(np.float32) @ scaled)
        # The solver stops short of the optimum, so the others are held to no more than the chosen ones reached.
        while not chosen.any() or pull.max() > max(1, pull[chosen].max()):
            chosen[np.argsort(np.where(chosen, np.inf, -pull), kind="stable")[: max(_CANDIDATES, chosen.sum())]] = True
            narrow = scaled.compress(chosen, axis=1)
            errors = inside - solver.fit(narrow, inside, balance).predict_proba(narrow)[:, 1]
            pull = np.abs((cost * balance * errors).astype(np.float32) @ scaled)
        weights[chosen] = solver.coef_[0]
        return weights, solver.intercept_[0].astype(np.float32)


@dataclass(eq=False, repr=False)
class Ridge(_Linear):
    """Least squares on labels of -1 and 1. Its probabilities are a softmax of the scores, and are not calibrated."""

    def _fits(self, scaled: np.ndarray, labels: np.ndarray, path: Sequence[float]) -> Iterator[Fit]:
        balance = row_weights(labels, self.class_balance)

        # The exact solver's work grows with the square of the shorter side.
        solver = RidgeClassifier(solver="auto" if min(scaled.shape) <= _MOST_ROWS else "lsqr")

        def solve(inputs: np.ndarray, freedom: float) -> Fit:
            solver.set_params(alpha=scaled.shape[1] / freedom)
            weights, intercepts = per_class(solver.fit(inputs, labels, balance))
            # For two classes near the boundary, the log odds are twice the least-squares score.
            return 2 * weights, 2 * intercepts

        yield from _by_thin_svd(solve, scaled, path)


def _by_thin_svd(solve: Callable[[np.ndarray, float], Fit], scaled: np.ndarray, path: Sequence[float]) -> Iterator[Fit]:
    """Under an L2 penalty the best weights are a mix of the rows, so as many axes as rows give the same fit."""
    if scaled.shape[1] < _WIDE * len(scaled) or len(scaled) > _MOST_ROWS or not scaled.any():
        yield from (solve(scaled, freedom) for freedom in path)
        return
    axes, lengths = thin_svd(scaled)
    for freedom in path:
        weights, intercepts = solve(axes * lengths, freedom)
        yield (weights / lengths) @ axes.T @ scaled, intercepts


def per_class(solver: LogisticRegression | RidgeClassifier) -> Fit:
    weights, intercepts = np.array(solver.coef_, np.float32, ndmin=2), np.array(solver.intercept_, np.float32, ndmin=1)
    if len(weights) == 1:
        return np.concatenate([-weights, weights]) / 2, np.concatenate([-intercepts, intercepts]) / 2
    return weights, intercepts
