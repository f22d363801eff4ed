"""The papers' own figures, and the tasks and models that they may stand beside."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import pandas as pd
import yaml

from oncoprior.report.blocks import Cell, Table
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import heading, spread

FULL_COHORT = "Figures marked “paper” are as published, from the full cohorts and the authors' own splits."


class Published:
    def __init__(self, simulated: bool) -> None:
        self._simulated = simulated
        self._facts = yaml.safe_load(files("oncoprior.report").joinpath("published.yaml").read_bytes())

    def entry(self, task: TaskResults) -> dict[str, Any]:
        """What was published for a task. A user's task that only shares a built-in name has nothing."""
        entry = self._facts["tasks"].get(task.name)
        if self._simulated or not entry or task.label not in entry["labels"] or task.where or task.folds:
            return {}
        return entry if (task.cohort, list(task.tables)) == (entry["cohort"], [entry["table"]]) else {}

    def is_built_in(self, task: TaskResults, model: str) -> bool:
        wanted = self._facts["models"].get(model)
        return bool(wanted) and all(task.models[model].get(key) == value for key, value in wanted.items())

    def aside(self, task: TaskResults, model: str, metric: str, prior: str = "real") -> str:
        """The published score as text, or nothing."""
        if not (entry := self.entry(task)) or not self.is_built_in(task, model):
            return ""
        scores = entry["scores"].get(model) if prior == "real" else entry.get("controls", {}).get(model, {}).get(prior)
        figure = dict(zip(self._facts["papers"][entry["paper"]], scores or [], strict=False)).get(metric)
        return f"paper {figure}" if figure else ""

    def clustering(self, tasks: list[TaskResults], cohort: str, table: str, name: str) -> dict[str, float]:
        """The published statistics of a clustering, which are of STRING on METABRIC's genes."""
        for task in tasks:
            if (task.cohort, *task.tables) == (cohort, table) == ("metabric", "rna") and self.entry(task):
                built_in = [task.models[model] for model in task.models if self.is_built_in(task, model)]
                if any(model.get("complexes") == name for model in built_in):
                    return self._facts["clusterings"][name]
        return {}

    def beside_ours(self, task: TaskResults) -> Iterator[Table]:
        if not (entry := self.entry(task)):
            return
        metrics = self._facts["papers"][entry["paper"]]
        rows = [
            [
                model,
                *(
                    Cell(spread(*task.scores.loc[(model, metric), ["mean", "sd"]]), self.aside(task, model, metric))
                    for metric in metrics
                ),
            ]
            for model in task.ranking.index
        ]
        yield Table(
            f"Beside the {entry['paper']} paper's {entry['source']}",
            f"Our mean ± standard deviation over folds. {FULL_COHORT} {entry['note']}",
            pd.DataFrame(rows, columns=["Model", *map(heading, metrics)]),
        )
