"""Which samples and genes each preparation step kept."""

from collections.abc import Iterator

import pandas as pd

from oncoprior.audit import table_steps
from oncoprior.cohort.targets.outcome import Outcome
from oncoprior.report.blocks import Block, Table, section
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import count, listed

_PARTS = {"cohorts": "Sample sheets and tables", "tasks": "Labels and splits", "networks": "Networks"}


def audit_blocks(tasks: list[TaskResults], audit: pd.DataFrame) -> Iterator[Block]:
    rows = [
        (
            task.name,
            task.cohort,
            count(task.strata.sum()),
            listed(f"{name} ({size:,})" for name, size in task.strata.items()),
        )
        for task in tasks
    ]
    strata = " or ".join(dict.fromkeys(Outcome.of(task.target).stratum.plural for task in tasks))
    yield Table("", "", pd.DataFrame(rows, columns=["Task", "Cohort", "Samples", strata.capitalize()]), (0, 1, 3))
    parts = audit["of"].map(lambda path: "networks" if path.split("/")[-2] == "networks" else path.split("/")[0])
    for part, title in _PARTS.items():
        files = audit[parts == part].groupby("of", sort=False)
        yield from section(f"{title}, step by step", (_steps(path, steps) for path, steps in files), folded=True)


def _steps(path: str, steps: pd.DataFrame) -> Table:
    rows = [
        (step.title, step.unit, count(before), count(kept), step.remark)
        for step, before, kept in zip(table_steps(steps), steps["before"], steps["kept"], strict=True)
    ]
    cells = pd.DataFrame(rows, columns=["Step", "Of", "Before", "Kept", "Why"])
    return Table(" / ".join(path.split("/")[1:]), "", cells, (0, 1, 4))
