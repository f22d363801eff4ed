"""What GINCCo, the MLP and GraphReg share as estimators."""

import math
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from oncoprior.models.archive import State
from oncoprior.models.base import Model
from oncoprior.models.limits import SWITCH, Limit, below, check_limits, whole
from oncoprior.models.weights import Weights

if TYPE_CHECKING:
    import optuna

_LIMITS: dict[str, Limit] = {
    **dict.fromkeys(["epochs", "batch_size", "patience", "hidden"], whole(1)),
    **dict.fromkeys(["dropout", "input_dropout"], below(1)),
    **dict.fromkeys(["weight_decay", "smoothing"], below(math.inf)),
    **dict.fromkeys(["cosine", "bias", "xavier", "compress"], SWITCH),
    "learning_rate": (
        lambda value: isinstance(value, int | float) and 0 < value <= 1,
        "a number above 0 and up to 1, such as 0.0001",
    ),
}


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
    class_balance: float = 1.0

    @staticmethod
    def search_space(trial: "optuna.Trial") -> dict[str, Any]:
        return {
            "learning_rate": trial.suggest_float("learning_rate", 5e-4, 2e-2, log=True),
            "weight_decay": trial.suggest_float("weight_decay", 1e-3, 3, log=True),
            "dropout": trial.suggest_float("dropout", 0, 0.6),
            "input_dropout": trial.suggest_float("input_dropout", 0, 0.8),
        }

    def check_settings(self) -> None:
        check_limits(self, _LIMITS)

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.weights_.probabilities(self.weights_.activities(self.scaler_.transform(values)))

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.weights_.feature_attributions(self.scaler_.transform(values), targets)

    def _state(self) -> State:
        return dict(vars(self.weights_))

    def _restore(self, state: State) -> None:
        self.weights_ = Weights(*(state[field.name] for field in fields(Weights)))
