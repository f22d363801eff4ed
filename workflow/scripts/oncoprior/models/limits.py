"""What a model's settings may be."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from oncoprior.errors import InputError

Limit = tuple[Callable[[Any], bool], str]  # a test, and the words for what passes it

SWITCH: Limit = (lambda value: isinstance(value, bool | np.bool_), "true or false")


def whole(least: int, *words: str | None) -> Limit:
    def holds(value: Any) -> bool:
        return value in words or (isinstance(value, Integral) and int(value) >= least)

    return holds, f"a whole number of {least} or more"


def below(limit: float) -> Limit:
    return lambda value: isinstance(value, Real) and 0 <= float(value) < limit, f"a number from 0 to below {limit:g}"


def one_of(*choices: str | None) -> Limit:
    return lambda value: value in choices, f"one of {', '.join(map(str, choices))}"


def check_limits(model: BaseEstimator, limits: dict[str, Limit]) -> None:
    for name, value in model.get_params(deep=False).items():
        if name in limits and not limits[name][0](value):
            raise InputError(f"{type(model).__name__}'s {name} is {value!r}; set it to {limits[name][1]}.")
