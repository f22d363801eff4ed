"""Numbers and names as a reader sees them."""

from collections.abc import Iterable

import pandas as pd

from oncoprior.cohort.targets.metrics import metric_named

ABSENT = "\N{EN DASH}"


def number(value: float, form: str = ".3f") -> str:
    return ABSENT if pd.isna(value) else format(value, form)


def count(value: float) -> str:
    return number(value, ",.0f")


def percent(value: float) -> str:
    return number(value, ".0%")


def spread(mean: float, sd: float) -> str:
    return number(mean) if pd.isna(sd) else f"{mean:.3f} ± {sd:.3f}"


def interval(low: float, high: float, form: str = ".3f") -> str:
    return ABSENT if pd.isna(low) else f"{low:{form}} to {high:{form}}"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else number(value)


def listed(names: Iterable[str], limit: int = 14) -> str:
    """`a, b and c`, or `a, b and 5 more`."""
    words = list(names)
    if len(words) > limit:
        words = [*words[:limit], f"{len(words) - limit} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def title(metric: str) -> str:
    return metric_named(metric).title


def heading(metric: str) -> str:
    return metric_named(metric).heading
