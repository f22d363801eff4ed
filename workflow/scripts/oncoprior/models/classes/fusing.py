"""Classifiers are fused by a weight for each member and class."""

from typing import Any

import numpy as np
import pandas as pd

from oncoprior.cohort.targets.classes.predictions import as_positions, call_columns, classes_and_probabilities
from oncoprior.models.base import Model
from oncoprior.models.fusing import Fused, Fusing
from oncoprior.models.fusion import LateFusion
from oncoprior.models.registry import make_model
from oncoprior.models.stacking import fit_stacker


class ClassFusing(Fusing):
    def fuse(
        self, members: dict[str, pd.DataFrame], validation: np.ndarray, present: np.ndarray, settings: dict[str, Any]
    ) -> Fused:
        first = next(iter(members.values()))
        classes, labels = classes_and_probabilities(first)[0], as_positions(first)[0]
        outputs = np.stack([classes_and_probabilities(table)[1] for table in members.values()])
        fusion = make_model("fusion", **settings)
        assert isinstance(fusion, LateFusion)
        fusion.weigh(members, outputs[:, validation], labels[validation], present[:, validation])
        fused = fusion.combine(outputs, present)
        matrix = pd.DataFrame(fusion.weights_, pd.Index(list(members), name="member"), pd.Index(classes, name="class"))
        return Fused(
            call_columns(classes, fused, fused.argmax(1)),
            matrix.stack().rename("weight").reset_index(),
            {"tables": fusion.tables, "partial": fusion.partial_},
        )

    def adopt(self, members: dict[str, Model], weights: pd.DataFrame, details: dict[str, Any]) -> Model:
        matrix = weights["weight"].to_numpy().reshape(len(members), -1)
        return LateFusion(tables=details["tables"]).adopt(members, matrix, details["partial"])

    def calibrate(self, model: Model, table: pd.DataFrame, labels: pd.Series) -> Any:
        truth = pd.Index(model.classes_).get_indexer(labels)
        return [part.tolist() for part in fit_stacker(model.predict_proba(table, check_coverage=False)[None], truth)]
