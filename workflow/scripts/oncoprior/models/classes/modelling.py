"""A classifier's probabilities and calls."""

import numpy as np
import pandas as pd

from oncoprior.cohort.targets.classes.predictions import call_columns, class_aucs
from oncoprior.models.base import Model
from oncoprior.models.modelling import Modelling


class ClassModelling(Modelling):
    search_metric = "macro_auc"

    def predict(self, model: Model, table: pd.DataFrame) -> pd.DataFrame:
        probabilities = model.predict_proba(table, check_coverage=False)
        return call_columns(model.classes_, probabilities, model.decide(probabilities))

    def from_outputs(self, outputs: np.ndarray, labels: pd.Series) -> pd.DataFrame:
        return call_columns(np.unique(labels.to_numpy()), outputs, outputs.argmax(1))

    def search_score(self, model: Model, table: pd.DataFrame, labels: pd.Series) -> float:
        truth = pd.Index(model.classes_).get_indexer(labels)
        return float(np.nan_to_num(class_aucs(truth, model.predict_proba(table, check_coverage=False)).mean()))
