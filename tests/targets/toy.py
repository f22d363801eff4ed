"""A continuous target, as small as the shared code allows. Its main metric is an error with no upper limit."""

from math import inf
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.stats import pearsonr, zscore

from oncoprior.cohort.splits import Stratum
from oncoprior.cohort.targets import Target
from oncoprior.cohort.targets.metrics import Metric, Metrics
from oncoprior.cohort.targets.outcome import Leakage, Outcome
from oncoprior.enrich.label_link import Link
from oncoprior.evaluate.scoring import Influence, Scoring
from oncoprior.report.blocks import Paragraph
from oncoprior.report.reporting import Reporting


class Values(Outcome):
    columns = ("value",)
    stratum = Stratum("quartile", "quartiles", "add samples")

    def read(self, sheet, label, samples):
        return sheet.loc[samples, label].dropna().astype(float), []

    def sheet_columns(self, label, rules):
        return [label]

    def strata(self, labels):
        return pd.qcut(labels, 4, ["Q1", "Q2", "Q3", "Q4"]).astype(str)

    def find_leakage(self, table, kind, labels, names):
        return Leakage({name: [name] for name in table.columns[table.corrwith(labels).abs() > 0.999]}, {}, {})

    def check_gaps(self, table, present, labels):
        pass


class ValueMetrics(Metrics):
    by_name: ClassVar = {
        "toy_error": Metric("squared error", most=inf, higher_is_better=False),
        "toy_r": Metric("correlation", least=-1, chance=lambda _: 0.0),
    }
    ranking = ("toy_error", "toy_r")
    default = for_verdicts = "toy_error"
    for_guesses = "toy_r"


class ValueScoring(Scoring):
    def arrays(self, predictions):
        return predictions["value"].to_numpy(), predictions["estimate"].to_numpy()

    def score(self, arrays):
        return {"toy_error": np.square(np.subtract(*arrays)).mean(), "toy_r": pearsonr(*arrays).statistic}

    def influences(self, design, arrays):
        (error, r), (x, y) = self.score(arrays).values(), map(zscore, arrays)
        return {
            "toy_error": Influence(error, (np.square(np.subtract(*arrays)) - error) / len(x)),
            "toy_r": Influence(r, (x * y - r * (x**2 + y**2) / 2) / len(x)),
        }


class ValueLink(Link):
    def encode(self, labels):
        return zscore(labels.rank().to_numpy()), []

    def statistics(self, ranks, labellings):
        return np.square(labellings @ ranks)[:, None]


class ValueReporting(Reporting):
    guess, support = "The mean", "the estimate"
    metric_meanings = "Squared error is in the square of the value's unit."
    control_metrics = ablation_metrics = external_metrics = ValueMetrics.ranking

    def size(self, task):
        return f"{task.strata.sum()} measured samples"

    def error_blocks(self, task):
        return [Paragraph(f"The estimates of {task.best} reach {task.once_each['estimate'].max():.1f}.")]

    def fusion_blocks(self, task, model, weights):
        return []


PARTS = (Values, ValueMetrics, ValueScoring, ValueLink, ValueReporting)
TOY = Target(("value",), {part.slot: f"{__name__}:{part.__name__}" for part in PARTS})
