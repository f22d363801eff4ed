"""A study's tables, and one task's share of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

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
        return scores.sort_values("mean", ascending=False, kind="stable")[["mean", "sd", "low", "high"]]

    @property
    def best(self) -> str:
        return self.ranking.index[0]

    @cached_property
    def behind_best(self) -> pd.DataFrame:
        """The paired test of the best model against each other one."""
        tests = self.rows("comparisons", model=self.best)
        columns = ["other", "difference", "low", "high", "adjusted_p", "p_not_best"]
        return tests.reindex(columns=columns).set_index("other")

    def calls_of(self, model: str) -> pd.DataFrame:
        return where(self.predictions, model=model)

    @cached_property
    def once_each(self) -> pd.DataFrame:
        """The best model's first test call of each sample: repeated splits test some several times."""
        return self.calls_of(self.best).drop_duplicates("sample").set_index("sample")

    @cached_property
    def class_sizes(self) -> pd.Series:
        """Samples of each class in the whole task, the largest first. Repeated splits leave some untested."""
        steps = where(self.study["audit"], of=f"tasks/{self.name}/splits")
        classes = steps[steps["step"].str.startswith("class ")]
        return pd.Series(classes["kept"].to_numpy(int), classes["step"].str.removeprefix("class ").to_numpy())
