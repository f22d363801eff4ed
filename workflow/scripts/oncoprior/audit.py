"""A record of what each preparation step kept, and why."""

from typing import NamedTuple


class Step(NamedTuple):
    step: str
    unit: str  # samples, genes, features or edges
    before: int
    kept: int
    reason: str
