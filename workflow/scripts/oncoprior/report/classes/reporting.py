"""The report's charts and words for classes."""

from collections.abc import Iterable

import pandas as pd

from oncoprior.models import CLASS_BALANCE
from oncoprior.report.blocks import Block, section
from oncoprior.report.classes.calls import call_charts
from oncoprior.report.classes.fusion import fusion_chart
from oncoprior.report.classes.survival import survival_blocks
from oncoprior.report.reporting import Reporting
from oncoprior.report.results import TaskResults


class ClassReporting(Reporting):
    guess = "Always calling the largest class"
    predictions = "calls"
    support = "the probability of the called class"
    overall = "over all classes"
    fitting = (
        "A task's models weighed classes alike unless set otherwise: equally where balanced accuracy ranks them, and "
        f"else by class size to the power of -{CLASS_BALANCE}. The ensemble is calibrated instead."
    )
    interval_floor = "They are no narrower than the number of patients in the smallest class allows."
    metric_meanings = (
        "Accuracy is the share of right calls. Balanced accuracy averages that share over classes, so that small "
        "classes count as much as large ones. AUC is the chance that a sample of a class gets a higher probability of "
        "it than a sample of another class: 0.5 is a guess. F1 joins precision and recall. Kappa is agreement beyond "
        "chance. “Macro” averages over classes equally, and “weighted” by their sizes. Calibration error is the mean "
        "gap between the top probability and the share of such calls that are right, in 15 bins; its noise floor is "
        "the gap that chance alone leaves."
    )
    control_metrics = ("balanced_accuracy", "weighted_auc")
    ablation_metrics = ("macro_auc", "macro_f1")
    external_metrics = ("balanced_accuracy", "accuracy", "macro_auc", "macro_f1")
    external_counts = ("genes", "classes")

    def size(self, task: TaskResults) -> str:
        return f"{task.strata.sum():,} samples, {len(task.strata)} classes"

    def error_blocks(self, task: TaskResults) -> Iterable[Block]:
        return call_charts(task)

    def fusion_blocks(self, task: TaskResults, model: str, weights: pd.DataFrame) -> Iterable[Block]:
        return [fusion_chart(task, model, weights)]

    def last_blocks(self, task: TaskResults) -> Iterable[Block]:
        return section("Do the predicted classes differ in survival?", survival_blocks(task))

    def score_notes(self, task: TaskResults) -> list[str]:
        note = "Its noise floor is what a perfectly calibrated model would show on average with these patients."
        return [note] if "noise_floor" in task.scores else []
