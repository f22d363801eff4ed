"""How much a row counts in a loss, by the size of its class."""

from numbers import Real

import numpy as np

from oncoprior.errors import InputError


def class_weights(labels: np.ndarray, balance: float) -> np.ndarray:
    """Each class's size to the power of minus `balance`. At 1, classes count equally."""
    if not (isinstance(balance, Real) and 0 <= balance < 2):
        raise InputError(f"class_balance is {balance!r}; give a number from 0, for none, to 1, for equal classes.")
    return np.bincount(labels).clip(1) ** -float(balance)


def row_weights(labels: np.ndarray, balance: float) -> np.ndarray:
    """The weight of each row's class, scaled to a mean of 1."""
    weights = class_weights(labels, balance)[labels]
    return weights / weights.mean()
