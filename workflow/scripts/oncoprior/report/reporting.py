"""What the report asks of a task's target: its own charts, and its words in the shared sentences."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

import pandas as pd

from oncoprior.cohort.targets import Part
from oncoprior.report.blocks import Block
from oncoprior.report.results import TaskResults


class Reporting(Part, ABC):
    slot = "reporting"
    guess: ClassVar[str]  # starts "... gives 0.500"
    predictions: ClassVar[str] = "predictions"
    support: ClassVar[str]  # what the deletion test watches
    overall: ClassVar[str] = "over all samples"  # against the rankings of subgroups
    # Sentences of the methods.
    fitting: ClassVar[str] = ""
    interval_floor: ClassVar[str] = ""
    metric_meanings: ClassVar[str]
    # The metrics of each table. The first of external validation's leads.
    control_metrics: ClassVar[tuple[str, ...]]
    ablation_metrics: ClassVar[tuple[str, ...]]
    external_metrics: ClassVar[tuple[str, ...]]
    external_counts: ClassVar[tuple[str, ...]] = ("genes",)  # what two cohorts have to share

    @abstractmethod
    def size(self, task: TaskResults) -> str:
        """The task's samples, in a few words."""

    @abstractmethod
    def error_blocks(self, task: TaskResults) -> Iterable[Block]:
        """Where the models go wrong."""

    @abstractmethod
    def fusion_blocks(self, task: TaskResults, model: str, weights: pd.DataFrame) -> Iterable[Block]: ...

    def last_blocks(self, task: TaskResults) -> Iterable[Block]:
        """What ends the task's section."""
        return ()

    def score_notes(self, task: TaskResults) -> list[str]:
        """Sentences under the table of every metric."""
        return []
