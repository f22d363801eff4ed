"""Any scikit-learn classifier, named by its class."""

import inspect
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils.validation import has_fit_parameter

from oncoprior.config.names import suggest
from oncoprior.errors import InputError
from oncoprior.models.archive import State
from oncoprior.models.balance import row_weights
from oncoprior.models.base import Model, Rows

_EXAMPLE = "sklearn.ensemble.RandomForestClassifier"


@dataclass(eq=False, repr=False)
class ScikitLearn(Model):
    """The class `estimator`, built with `settings` and fitted on the imputed and scaled training rows.

    Without `predict_proba`, its probabilities are a softmax of its decision function, or else its calls.
    """

    estimator: str = _EXAMPLE
    settings: dict[str, Any] | None = None
    seed: int = 0
    class_balance: float = 1.0

    def check_settings(self) -> None:
        self._build()

    def _build(self) -> Any:
        cls, settings = _estimator_class(self.estimator), self.settings or {}
        known = inspect.signature(cls).parameters
        try:
            # A class that takes any keyword lists those of its parents only once it is built.
            takes_any = any(each.kind is each.VAR_KEYWORD for each in known.values())
            names = list(cls().get_params(deep=False) if takes_any else known)
            if unknown := [name for name in settings if name not in names]:
                raise InputError(f"{self.estimator} has no setting {unknown[0]!r}; {suggest(unknown[0], names)}.")
            estimator = cls(**({"random_state": self.seed} if "random_state" in names else {}) | settings)
        except TypeError as error:
            raise InputError(f"Cannot build {self.estimator} ({error}); give that under settings.") from error
        if not is_classifier(estimator):
            raise InputError(f"{self.estimator} is not a classifier; name one, such as {_EXAMPLE}.")
        return estimator

    def _fit(self, rows: Rows) -> None:
        scaled, labels = self.scaler_.transform(rows.values[~rows.validation]), rows.labels[~rows.validation]
        estimator, weights = self._build(), row_weights(labels, self.class_balance)
        # The user's own class weights stand in for ours, or the two would multiply.
        weighed = has_fit_parameter(estimator, "sample_weight") and not (self.settings or {}).get("class_weight")
        try:
            self.estimator_ = estimator.fit(scaled, labels, **({"sample_weight": weights} if weighed else {}))
        except ValueError as error:
            cause = str(error).partition("\n")[0].rstrip(".:")
            raise InputError(f"{self.estimator} could not be fitted: {cause}; change its settings.") from error

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        scaled, classes = self.scaler_.transform(values), len(self.classes_)
        if hasattr(self.estimator_, "predict_proba"):
            return np.asarray(self.estimator_.predict_proba(scaled), float)
        if hasattr(self.estimator_, "decision_function"):
            scores = np.asarray(self.estimator_.decision_function(scaled), float).reshape(len(scaled), -1)
            if classes == 2:
                return softmax(np.hstack([np.zeros_like(scores), scores])[:, -2:], axis=1)
            # Scores for pairs of classes are of no use here.
            if getattr(self.estimator_, "decision_function_shape", "ovr") == "ovr":
                return softmax(scores, axis=1)
        return np.eye(classes)[self.estimator_.predict(scaled)]

    def _state(self) -> State:
        return {}

    def _restore(self, state: State) -> None:
        """Never reached: a file of a model that is not storable is refused."""


def _estimator_class(name: str) -> type[BaseEstimator]:
    module, _, attribute = name.rpartition(".")
    try:
        parent = resolve_name(module)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"Cannot import the estimator {name!r} ({error}); install its package, and write it as in {_EXAMPLE}."
        ) from error
    if (found := getattr(parent, attribute, None)) is None:
        public = [each for each in dir(parent) if each[:1].isupper()]
        raise InputError(f"{module} has no estimator {attribute!r}; {suggest(attribute, public)}.")
    if not (isinstance(found, type) and issubclass(found, BaseEstimator)):
        raise InputError(f"{name} is not a scikit-learn estimator's class; name one, such as {_EXAMPLE}.")
    return found
