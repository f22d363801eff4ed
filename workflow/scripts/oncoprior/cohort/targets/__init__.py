"""The kinds of thing that a task may predict. A study is planned with these, so they need no numerical library."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, ClassVar, Self

from oncoprior.config import lookup


@dataclass(frozen=True)
class Target:
    """Each layer that deals with targets has an abstract `Part`, which a target fills in within that layer.

    Parts are loaded on demand, so a job imports, and is fingerprinted by, only those that it uses.
    """

    keys: tuple[str, ...]  # the task's settings that say what to predict; setting the first chooses this target
    parts: Mapping[str, str]  # `module:Class`, by the `slot` of the part that it fills in

    def modules(self, *slots: str) -> list[str]:
        return [self.parts[slot].partition(":")[0] for slot in slots]


DEFAULT_TARGET = "classes"
TARGETS = {
    DEFAULT_TARGET: Target(
        keys=("label", "keep", "drop", "merge", "event_by"),
        parts={
            "outcome": "oncoprior.cohort.targets.classes.outcome:Classes",
            "metrics": "oncoprior.cohort.targets.classes.metrics:ClassMetrics",
            "loss": "oncoprior.models.classes.loss:CrossEntropy",
            "modelling": "oncoprior.models.classes.modelling:ClassModelling",
            "fusing": "oncoprior.models.classes.fusing:ClassFusing",
            "scoring": "oncoprior.evaluate.classes.scoring:ClassScoring",
            "explaining": "oncoprior.explain.classes:ClassExplaining",
            "link": "oncoprior.enrich.classes:ClassLink",
            "reporting": "oncoprior.report.classes.reporting:ClassReporting",
        },
    ),
}


class Part:
    """What one layer asks of every target."""

    slot: ClassVar[str]

    @classmethod
    def of(cls, target: str) -> Self:
        return resolve_name(lookup(TARGETS, target, "target").parts[cls.slot])()


def chosen_target(options: Mapping[str, Any]) -> str:
    """The target that a task's settings ask for."""
    return next((name for name, target in TARGETS.items() if target.keys[0] in options), DEFAULT_TARGET)


def stored_target(details: Mapping[str, Any]) -> str:
    """The target of stored splits or predictions. Those of 0.2.0 name none."""
    return details.get("target", DEFAULT_TARGET)
