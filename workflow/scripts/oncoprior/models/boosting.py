"""Gradient-boosted trees."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import xgboost

from oncoprior.models.archive import State
from oncoprior.models.balance import row_weights
from oncoprior.models.base import Model, Rows
from oncoprior.models.selection import top_features

if TYPE_CHECKING:
    import optuna

_PATIENCE = 30


@dataclass(eq=False, repr=False)
class XGBoost(Model):
    """Trees that stop early on the validation rows, if there are any.

    With `max_features`, the trees see only that many features, chosen on the training rows.
    """

    rounds: int = 400
    depth: int = 3
    learning_rate: float = 0.07
    row_share: float = 0.7
    feature_share: float = 0.1
    min_child_weight: float = 2.0
    max_features: int | None = None
    seed: int = 0
    class_balance: float = 1.0

    @staticmethod
    def search_space(trial: "optuna.Trial") -> dict[str, Any]:
        return {
            "depth": trial.suggest_int("depth", 2, 8),
            "learning_rate": trial.suggest_float("learning_rate", 0.02, 0.3, log=True),
            "row_share": trial.suggest_float("row_share", 0.5, 1),
            "feature_share": trial.suggest_float("feature_share", 0.02, 0.5, log=True),
            "min_child_weight": trial.suggest_float("min_child_weight", 0.5, 10, log=True),
        }

    def _fit(self, rows: Rows) -> None:
        scaled, training = self.scaler_.transform(rows.values), ~rows.validation
        stop_early = rows.validation.any()
        self.chosen_ = top_features(
            scaled[training] if stop_early else scaled, rows.labels[training], self.max_features
        )

        def matrix(part: np.ndarray, reference: xgboost.DMatrix | None = None) -> xgboost.DMatrix:
            values, labels = scaled[np.ix_(part, self.chosen_)], rows.labels[part]
            balance = row_weights(labels, self.class_balance)
            return xgboost.QuantileDMatrix(values, labels, weight=balance, max_bin=32, ref=reference)

        settings = {
            "objective": "multi:softprob",
            "num_class": len(self.classes_),
            "max_depth": self.depth,
            "eta": self.learning_rate,
            "subsample": self.row_share,
            # A narrow table would otherwise leave each tree a handful of features.
            "colsample_bytree": min(1.0, max(self.feature_share, 40 / len(self.chosen_))),
            "min_child_weight": self.min_child_weight,
            "max_bin": 32,
            "seed": self.seed,
        }
        data = matrix(training)
        self.booster_ = xgboost.train(
            settings,
            data,
            self.rounds,
            evals=[(matrix(rows.validation, data), "validation")] if stop_early else None,
            callbacks=[xgboost.callback.EarlyStopping(rounds=_PATIENCE, save_best=True)] if stop_early else None,
            verbose_eval=False,
        )

    def _matrix(self, values: np.ndarray) -> xgboost.DMatrix:
        return xgboost.DMatrix(self.scaler_.transform(values)[:, self.chosen_])

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.booster_.predict(self._matrix(values)).astype(float)

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        support = np.zeros(values.shape, np.float32)
        support[:, self.chosen_] = tree_support(self.booster_, self._matrix(values), targets)
        return support

    def split_counts(self) -> np.ndarray:
        """How often the trees split on each of `features_`."""
        counts = np.zeros(len(self.features_))
        for name, count in self.booster_.get_score(importance_type="weight").items():
            counts[self.chosen_[int(name.removeprefix("f"))]] = count
        return counts

    def _state(self) -> State:
        return {"chosen": self.chosen_, "booster": pack(self.booster_)}

    def _restore(self, state: State) -> None:
        self.chosen_, self.booster_ = state["chosen"], unpack(state["booster"])


def tree_support(booster: xgboost.Booster, inputs: xgboost.DMatrix, targets: np.ndarray) -> np.ndarray:
    """Samples x inputs: TreeSHAP for each sample's class, less its mean over the classes."""
    shap = booster.predict(inputs, pred_contribs=True)[:, :, :-1]
    return shap[np.arange(len(targets)), targets] - shap.mean(1)


def pack(booster: xgboost.Booster) -> np.ndarray:
    return np.frombuffer(booster.save_raw("json"), np.uint8)


def unpack(packed: np.ndarray) -> xgboost.Booster:
    return xgboost.Booster(model_file=bytearray(packed))
