"""How the shared evaluation scores a classifier."""

from typing import Any

import numpy as np
import pandas as pd

from oncoprior.cohort.targets.classes.predictions import as_positions
from oncoprior.evaluate.classes.calibration import calibration
from oncoprior.evaluate.classes.influence import influences, paired_steps
from oncoprior.evaluate.classes.metrics import call_metrics, class_counts, score
from oncoprior.evaluate.design import Design
from oncoprior.evaluate.scoring import Arrays, Influence, PooledError, Scoring

_NEED_EVERY_CLASS = ("balanced_accuracy", "macro_f1", "kappa")


class ClassScoring(Scoring):
    def arrays(self, predictions: pd.DataFrame) -> Arrays:
        return as_positions(predictions)

    def score(self, arrays: Arrays) -> dict[str, float]:
        return score(*arrays)

    def influences(self, design: Design, arrays: Arrays) -> dict[str, Influence]:
        return influences(design, *arrays)

    def score_folds(self, arrays: Arrays, folds: dict[Any, np.ndarray]) -> dict[Any, dict[str, float]]:
        (labels, probabilities, calls), found = arrays, super().score_folds(arrays, folds)
        for fold, rows in folds.items():
            # A fold of whole sites may lack a class, and is lent the average fold's calls of it. Left out, the class
            # would let a constant guess score far above chance.
            if (lent := ~np.isin(labels, labels[rows])).any():
                counts = [class_counts(labels[part], calls[part], probabilities.shape[1]) for part in (rows, lent)]
                whole = call_metrics(*(len(folds) * counts[0] + counts[1]))
                found[fold] |= {metric: float(whole[metric]) for metric in _NEED_EVERY_CLASS}
        return found

    def pooled_errors(self, design: Design, arrays: Arrays) -> dict[str, PooledError]:
        return {"calibration_error": calibration(arrays[0], arrays[1], design.patients)}

    def paired_steps(self, design: Design) -> dict[str, float]:
        return paired_steps(design)
