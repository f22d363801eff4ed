"""The metrics of classes. Their formulas are in `evaluate.classes`, which needs numpy."""

from math import log
from typing import ClassVar

from oncoprior.cohort.targets.metrics import Metric, Metrics

LEAST_PROBABILITY = 1e-15


class ClassMetrics(Metrics):
    by_name: ClassVar = {
        "accuracy": Metric("accuracy", chance=lambda sizes: max(sizes) / sum(sizes)),
        "balanced_accuracy": Metric("balanced accuracy", chance=lambda sizes: 1 / len(sizes), class_balance=1.0),
        "macro_auc": Metric("macro AUC", chance=lambda _: 0.5),
        "weighted_auc": Metric("weighted AUC", chance=lambda _: 0.5),
        "macro_f1": Metric("macro F1"),
        "kappa": Metric("kappa", least=-1, chance=lambda _: 0.0),
        "weighted_precision": Metric("weighted precision"),
        "weighted_recall": Metric("weighted recall"),
        "weighted_f1": Metric("weighted F1"),
        "log_loss": Metric("log loss", most=-log(LEAST_PROBABILITY), higher_is_better=False, reported=False),
        "brier": Metric("Brier score", most=2, higher_is_better=False, reported=False),
        "calibration_error": Metric(
            "calibration error", higher_is_better=False, caveat=", which is above 0 by chance alone"
        ),
    }
    ranking = ("accuracy", "balanced_accuracy", "macro_auc", "weighted_auc", "macro_f1", "weighted_f1", "kappa")
    default, for_verdicts = "balanced_accuracy", "macro_auc"
    # What a guess scores in F1 depends on how it guesses, but its kappa is always 0.
    for_guesses = "kappa"
