"""An audit of a study's inputs, which trains, writes and downloads nothing."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.labels import time_to_event
from oncoprior.cohort.samples import read_samples
from oncoprior.cohort.tables import Table
from oncoprior.config import resolve
from oncoprior.knowledge.build import read_network
from oncoprior.knowledge.network import Network
from oncoprior.models.registry import make_model
from oncoprior.sources.gene_names import GeneNames
from oncoprior.stages.cohorts import table_for_sheet
from oncoprior.stages.knowledge import cover
from oncoprior.stages.tasks import plan_from_config
from oncoprior.storage import PathLike
from oncoprior.study.study import Study, Task
from oncoprior.study.wiring import Wiring


def check_study(folder: PathLike) -> pd.DataFrame:
    """What each step keeps and why, for the study in `folder`. Anything that would stop a run raises InputError."""
    rows = [(subject, *step) for subject, steps in Audit(Path(folder)).sections() for step in steps]
    return pd.DataFrame(rows, columns=["of", *Step._fields])


class Audit:
    def __init__(self, folder: Path) -> None:
        self.study = Study(resolve({}, folder), folder)
        self.wiring = Wiring(self.study)
        self._sheet, self._table = cache(self._read_sheet), cache(self._read_table)
        self._network, self._names = cache(self._read_network), cache(self._read_names)

    def sections(self) -> Iterator[tuple[str, list[Step]]]:
        """Each sheet, table and task in turn, so that a caller can show one while the next is read."""
        references = self.study.references()
        if absent := [reference for reference in references if not self._at_hand(reference)]:
            reason = f"a run fetches {', '.join(absent)}; what needs them is not checked"
            yield "downloads", [Step("at hand", "files", len(references), len(references) - len(absent), reason)]
        shown = set()
        for task in self.study.run:
            tables = [self.study.table(task.cohort, name)["source"] for name in task.kinds]
            if not self._at_hand(*tables, *self.study.cohort(task.cohort)["samples"]):
                continue
            if task.cohort not in shown:
                yield f"sheet of {task.cohort}", self._sheet(task.cohort)[1]
            for name in task.kinds:
                if (task.cohort, name) not in shown:
                    table = self._table(task.cohort, name)
                    samples, inferred = len(table.values), ", ".join(f"{k}: {v}" for k, v in table.inferred.items())
                    yield (
                        f"table {name} of {task.cohort}",
                        [Step("read as", "samples", samples, samples, inferred), *table.steps],
                    )
            shown |= {task.cohort, *((task.cohort, name) for name in task.kinds)}
            yield f"task {task.name}", list(self._task_steps(task))
            for name in self.study.networks_used(task):
                if self._at_hand(*self.study.network(name)["sources"], *self._naming_sources(name)):
                    columns = list(self._table(task.cohort, task.table).values.columns)
                    yield f"network {name} in {task.name}", cover(self._network(name), columns)[1]

    def _task_steps(self, task: Task) -> Iterator[Step]:
        sheet = self._sheet(task.cohort)[0]
        tables = {name: self._table(task.cohort, name).values for name in task.kinds}
        listed = task.options.get("exclude_genes")
        file = self._path(listed) if isinstance(listed, str) else None
        options = self.wiring.task_options(task)
        if task.has_genes and (source := self.study.config["gene_names"]) and not self._at_hand(source):
            options, file = options | {"exclude_genes": []}, None
        plan, steps, _ = plan_from_config(sheet, tables, task.kinds, self._names(), options, file)
        yield from steps
        if survival := self.study.cohort(task.cohort).get("survival"):
            known = time_to_event(sheet, **survival).loc[plan.index].dropna()
            yield Step("survival", "samples", len(plan), len(known), "have a time and an event")
        for model in task.models:
            # Only where there is something to check, since a model's module may take seconds to import.
            entry = self.study.model(model)
            if entry.keys() & {"settings", "by_kind", "estimator"} or entry["type"] in self.study.config["settings"]:
                make_model(entry["type"], **self.study.settings(task, model))

    def _path(self, reference: str) -> str:
        return str(self.study.folder / self.study.path(reference))

    def _at_hand(self, *references: str) -> bool:
        return all(Path(self._path(reference)).exists() for reference in references)

    def _naming_sources(self, network: str) -> list[str]:
        source = self.study.config["gene_names"]
        return [source] if source and self.study.network(network).get("genes", True) else []

    def _read_names(self) -> GeneNames:
        source = self.study.config["gene_names"]
        return GeneNames.read(self._path(source)) if source and self._at_hand(source) else GeneNames.empty()

    def _read_sheet(self, cohort: str) -> tuple[pd.DataFrame, list[Step]]:
        paths = [self._path(source) for source in self.study.cohort(cohort)["samples"]]
        return read_samples(paths, **self.wiring.sheet_options(cohort))

    def _read_table(self, cohort: str, name: str) -> Table:
        entry = self.study.table(cohort, name)
        column_file = self._path(entry["columns"]) if isinstance(entry.get("columns"), str) else None
        samples, options = self._sheet(cohort)[0].index, self.wiring.table_options(cohort, name)
        return table_for_sheet(self._path(entry["source"]), samples, self._names(), options, column_file)

    def _read_network(self, name: str) -> Network:
        paths = [self._path(source) for source in self.study.network(name)["sources"]]
        names = self._names() if self._naming_sources(name) else GeneNames.empty()
        return read_network(paths, names=names, **self.wiring.network_options(name))[0]
