"""A record of what each preparation step kept, and why. Sentences are made from these records, and never parsed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final, Literal, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

INFO: Final = "info"
WARNING: Final = "warning"
# The steps that are looked up by name. A CLASS step keeps the samples of its subject.
CLASS, READ_AS = "class", "read as"
# Where the reasons of 0.2.0 name samples.
_EXAMPLES_IN_PROSE = {"groups": r", (such as .*)(?=\)$)", "annotation columns": r": (.*)"}


class Step(NamedTuple):
    step: str
    unit: str  # samples, genes, features or edges
    before: int | None  # None where nothing is counted
    kept: int | None
    reason: str
    severity: Literal["info", "warning"] = INFO
    subject: str = ""  # the class, table or setting that the step is about
    examples: str = ""  # may name single samples, so a report leaves it out

    @property
    def title(self) -> str:
        return f"{self.step}: {self.subject}" if self.subject else self.step

    @property
    def dropped(self) -> int:
        return (self.before or 0) - (self.kept or 0)

    @property
    def remark(self) -> str:
        """The reason, marked if it is a warning. It names no sample."""
        return f"WARNING: {self.reason}" if self.severity == WARNING else self.reason

    @property
    def detail(self) -> str:
        """The remark with its examples, for the data's owner."""
        return f"{self.remark}: {self.examples}" if self.examples else self.remark

    def line(self) -> str:
        """The step as `check` prints it."""
        counts = "" if self.kept is None else f"{self.kept:>9,} of {self.before:<9,} {self.unit}"
        return f"{self.title:<26} {counts:<31} {self.detail}".rstrip()


def read_as(inferred: Mapping[str, str]) -> list[Step]:
    """A step for each choice by which a file was read."""
    return [Step(READ_AS, "", None, None, value, subject=setting) for setting, value in inferred.items()]


def stored_steps(details: Mapping[str, Any]) -> list[Step]:
    """The steps among a Parquet file's details, after the choices by which its source was read."""
    return read_as(details.get("inferred", {})) + [_restore(fields) for fields in details["steps"]]


def audit_table(sections: Iterable[tuple[str, Iterable[Step]]]) -> "pd.DataFrame":
    """A row for each step. The column `of` names its section."""
    import pandas as pd

    columns = ["of", *Step._fields]
    table = pd.DataFrame([(of, *step) for of, steps in sections for step in steps], columns=columns)
    return table.astype(dict.fromkeys(columns, "str") | {"before": "Int64", "kept": "Int64"})


def table_steps(audit: "pd.DataFrame") -> list[Step]:
    """The rows of an audit table as steps."""
    rows = audit[[field for field in Step._fields if field in audit]].fillna({"unit": ""})
    return [_restore(fields) for fields in rows.to_numpy(object, na_value=None)]


def _restore(fields: Sequence[Any]) -> Step:
    step = Step(*fields)
    return step if len(fields) == len(Step._fields) else _from_prose(step)


def _from_prose(step: Step) -> Step:
    """Results of 0.2.0 have five fields, and the others within their text."""
    if step.reason.startswith("WARNING: "):
        step = step._replace(severity=WARNING, reason=step.reason.removeprefix("WARNING: "))
    pattern = _EXAMPLES_IN_PROSE.get(step.step)
    if pattern and (found := re.search(pattern, step.reason, re.DOTALL)):
        return step._replace(reason=step.reason.replace(found[0], ""), examples=found[1])
    if named := re.fullmatch(f"({CLASS}|{READ_AS}):? (.*)", step.step, re.DOTALL):
        return step._replace(step=named[1], subject=named[2])
    return step
