"""What GINCCo, the MLP and GraphReg share as estimators."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from oncoprior.errors import InputError
from oncoprior.models.archive import State
from oncoprior.models.base import Model
from oncoprior.models.weights import Weights

if TYPE_CHECKING:
    import optuna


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
            "learning_rate": trial.suggest_float("learning_rate", 1e-4, 3e-2, log=True),
            "weight_decay": trial.suggest_float("weight_decay", 1e-3, 3, log=True),
            "dropout": trial.suggest_float("dropout", 0, 0.6),
            "input_dropout": trial.suggest_float("input_dropout", 0, 0.8),
        }

    def check_settings(self) -> None:
        for name in ("epochs", "batch_size", "patience"):
            self._require(name, isinstance(getattr(self, name), int) and getattr(self, name) > 0, "a count above 0")
        for name in ("dropout", "input_dropout"):
            self._require(name, 0 <= getattr(self, name) < 1, "a share from 0 to below 1")
        self._require("learning_rate", self.learning_rate > 0, "a number above 0")
        self._require("weight_decay", self.weight_decay >= 0, "0 or more")

    def _require(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise InputError(f"{type(self).__name__}'s {name} is {getattr(self, name)!r}; set it to {wanted}.")

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.weights_.probabilities(self.weights_.activities(self.scaler_.transform(values)))

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.weights_.feature_attributions(self.scaler_.transform(values), targets)

    def _state(self) -> State:
        return dict(vars(self.weights_))

    def _restore(self, state: State) -> None:
        self.weights_ = Weights(*(state[field.name] for field in fields(Weights)))
