"""What is known of a metric before any score is computed. Planning reads this, and training does not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from oncoprior.cohort.targets import TARGETS, Part
from oncoprior.config import lookup


@dataclass(frozen=True)
class Metric:
    title: str  # as a sentence has it
    least: float = 0
    most: float = 1
    higher_is_better: bool = True
    # The best to expect without a signal, from the sizes of the strata, where that is what a constant guess scores.
    chance: Callable[[Sequence[float]], float] | None = None
    reported: bool = True
    caveat: str = ""
    class_balance: float | None = None  # for the models that it ranks, if not their default

    @property
    def sign(self) -> int:
        """What turns a score into one for which higher is better."""
        return 1 if self.higher_is_better else -1

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:]

    def chance_level(self, sizes: Sequence[float]) -> float | None:
        return self.chance(sizes) if self.chance else None


class Metrics(Part):
    """A target's metrics. No two targets share a metric's name."""

    slot = "metrics"
    by_name: ClassVar[dict[str, Metric]]
    ranking: ClassVar[tuple[str, ...]]  # those that may rank a task's models, or judge a prior
    default: ClassVar[str]
    for_verdicts: ClassVar[str]  # unless the study names another of `ranking`
    for_guesses: ClassVar[str]  # tells a model from a guess, where the task's own has no chance level


def metric_named(name: str) -> Metric:
    known = {key: metric for target in TARGETS for key, metric in Metrics.of(target).by_name.items()}
    return lookup(known, name, "metric")


def check_ranking(name: str, where: str) -> None:
    """Refuse a metric that ranks no target's models."""
    lookup({key: None for target in TARGETS for key in Metrics.of(target).ranking}, name, f"metric of {where}:")
