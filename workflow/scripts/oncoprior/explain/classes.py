"""A classifier is explained for the class that it calls."""

import numpy as np
import pandas as pd

from oncoprior.explain.explaining import Explained, Explaining
from oncoprior.models.base import Model


class ClassExplaining(Explaining):
    def explain(self, model: Model, table: pd.DataFrame) -> Explained:
        probabilities = model.predict_proba(table, check_coverage=False)
        positions = model.decide(probabilities)
        calls = model.classes_[positions]

        def fall(other: pd.DataFrame) -> float:
            change = probabilities - model.predict_proba(other, check_coverage=False)
            return float(change[np.arange(len(table)), positions].mean())

        return Explained(model.attribute(table, calls), pd.Series(calls, table.index, name="call"), calls, fall)
