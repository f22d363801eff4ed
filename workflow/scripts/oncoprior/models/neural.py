"""What GINCCo, the MLP and GraphReg share as estimators."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from oncoprior.errors import InputError
from oncoprior.models.archive import State
from oncoprior.models.base import Model
from oncoprior.models.weights import Weights

if TYPE_CHECKING:
    import optuna

_LIMITS: list[tuple[list[str], type, Callable[[Any], bool], str]] = [
    (["epochs", "batch_size", "patience", "hidden"], Integral, lambda value: value > 0, "a whole number above 0"),
    (["dropout", "input_dropout"], Real, lambda value: 0 <= value < 1, "a share from 0 to below 1"),
    (["learning_rate"], Real, lambda value: 0 < value <= 1, "a number above 0 and up to 1, such as 0.0001"),
    (["weight_decay", "smoothing"], Real, lambda value: value >= 0, "a number from 0 up"),
    (["cosine", "bias", "xavier", "balance_classes", "compress"], bool, lambda _: True, "true or false"),
]


@dataclass(kw_only=True, eq=False, repr=False)
class NeuralModel(Model):
    """A first layer, ReLU and a dense head, trained with Adam on cross-entropy. docs/gincco.md lists the settings."""

    seed: int = 0
    epochs: int = 60
    batch_size: int = 128
    learning_rate: float = 0.003
    patience: int = 20
    weight_decay: float = 0.0
    cosine: bool = True
    dropout: float = 0.0
    input_dropout: float = 0.6
    bias: bool = True
    xavier: bool = False
    balance_classes: bool = True

    @staticmethod
    def search_space(trial: "optuna.Trial") -> dict[str, Any]:
        return {
            "learning_rate": trial.suggest_float("learning_rate", 5e-4, 2e-2, log=True),
            "weight_decay": trial.suggest_float("weight_decay", 1e-3, 3, log=True),
            "dropout": trial.suggest_float("dropout", 0, 0.6),
            "input_dropout": trial.suggest_float("input_dropout", 0, 0.8),
        }

    def check_settings(self) -> None:
        settings = self.get_params(deep=False)
        for names, kind, holds, wanted in _LIMITS:
            for name in names:
                if name in settings and not (isinstance(settings[name], kind) and holds(settings[name])):
                    raise InputError(f"{type(self).__name__}'s {name} is {settings[name]!r}; set it to {wanted}.")

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.weights_.probabilities(self.weights_.activities(self.scaler_.transform(values)))

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.weights_.feature_attributions(self.scaler_.transform(values), targets)

    def _state(self) -> State:
        return dict(vars(self.weights_))

    def _restore(self, state: State) -> None:
        self.weights_ = Weights(*(state[field.name] for field in fields(Weights)))
