"""A study's tables, and one task's share of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from oncoprior.audit import Step, table_steps
from oncoprior.cohort.kinds.base import TableKind
from oncoprior.cohort.kinds.registry import table_kind
from oncoprior.cohort.targets.metrics import metric_named
from oncoprior.cohort.targets.outcome import Outcome
from oncoprior.models.spec import ModelSpec
from oncoprior.models.specs import model_spec

Tables = dict[str, pd.DataFrame]


def where(table: pd.DataFrame, **values: Any) -> pd.DataFrame:
    """The rows with these values. A table that no stage filled has no columns, and stays empty."""
    for column, value in values.items():
        table = table[table[column] == value] if len(table) else table
    return table


@dataclass
class TaskResults:
    name: str
    cohort: str
    tables: dict[str, str]  # the kind of each
    models: dict[str, dict[str, Any]]  # each one's entry in the config
    survival: dict[str, str] | None
    label: str
    metric: str
    splits: dict[str, Any]
    final_model: str
    study: Tables
    predictions: pd.DataFrame
    sheet: pd.DataFrame
    target: str
    where: dict[str, Any] | None = None
    folds: str | None = None  # the sheet's column of the user's own

    @property
    def kinds(self) -> list[TableKind]:
        return [table_kind(kind) for kind in self.tables.values()]

    @property
    def has_folds(self) -> bool:
        """Or else a single test set."""
        return self.splits["folds"] > 1

    def spec(self, model: str) -> ModelSpec:
        return model_spec(self.models[model]["type"])

    def rows(self, table: str, **values: Any) -> pd.DataFrame:
        return where(self.study[table], task=self.name, **values)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Indexed by model and metric."""
        return self.rows("metrics").set_index(["model", "metric"]).sort_index()

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """The task's own metric by model, the best first."""
        scores = self.rows("metrics", metric=self.metric).set_index("model")
        lowest_first = not metric_named(self.metric).higher_is_better
        return scores.sort_values("mean", ascending=lowest_first, kind="stable")[["mean", "sd", "low", "high"]]

    @property
    def best(self) -> str:
        return self.ranking.index[0]

    @cached_property
    def behind_best(self) -> pd.DataFrame:
        """The paired test of the best model against each other one."""
        tests = self.rows("comparisons", model=self.best)
        columns = ["other", "difference", "low", "high", "adjusted_p", "p_not_best"]
        return tests.reindex(columns=columns).set_index("other")

    def predictions_of(self, model: str) -> pd.DataFrame:
        return where(self.predictions, model=model)

    @cached_property
    def once_each(self) -> pd.DataFrame:
        """The best model's first prediction of each sample: repeated splits test some several times."""
        return self.predictions_of(self.best).drop_duplicates("sample").set_index("sample")

    def steps(self, file: str) -> list[Step]:
        """The audit of a prepared file."""
        return table_steps(where(self.study["audit"], of=file))

    @cached_property
    def strata(self) -> pd.Series:
        """Samples of each stratum in the whole task, the largest first. Repeated splits leave some untested."""
        noun, steps = Outcome.of(self.target).stratum.noun, self.steps(f"tasks/{self.name}/splits")
        return pd.Series({step.subject: step.kept for step in steps if step.step == noun}, dtype=int)
