"""TabPFN, an optional baseline."""

import os
from dataclasses import dataclass

import numpy as np

from oncoprior.errors import InputError
from oncoprior.models.archive import State
from oncoprior.models.base import Model, Rows
from oncoprior.models.selection import top_features


@dataclass(eq=False, repr=False)
class TabPFN(Model):
    """The pretrained transformer, on the `max_features` top-ranked features of the training rows.

    It learns in context, so the saved model holds those rows.
    """

    max_features: int = 100
    seed: int = 0

    def _fit(self, rows: Rows) -> None:
        scaled, labels = self.scaler_.transform(rows.values[~rows.validation]), rows.labels[~rows.validation]
        chosen = top_features(scaled, labels, self.max_features)
        self._restore({"chosen": chosen, "examples": scaled[:, chosen], "labels": labels})

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.classifier_.predict_proba(self.scaler_.transform(values)[:, self.context_["chosen"]])

    def _state(self) -> State:
        return self.context_

    def _restore(self, state: State) -> None:
        os.environ["TABPFN_DISABLE_TELEMETRY"] = "1"
        try:
            from tabpfn import TabPFNClassifier
        except ImportError as error:
            raise InputError(
                "The tabpfn model needs its extra; run pip install '.[tabpfn]' in the checkout."
            ) from error
        self.context_ = state
        classifier = TabPFNClassifier(random_state=self.seed, ignore_pretraining_limits=True)
        self.classifier_ = classifier.fit(state["examples"], state["labels"])
