"""How much a row counts in a loss, by the size of its class."""

import numpy as np

from oncoprior.errors import InputError


def row_weights(labels: np.ndarray, balance: float) -> np.ndarray:
    """Each row's class size to the power of minus `balance`, scaled to a mean of 1. At 1, classes count equally."""
    if not (isinstance(balance, int | float) and 0 <= balance < 2):
        raise InputError(f"The class balance is {balance!r}; give a number from 0, for none, to 1, for equal classes.")
    weights = np.bincount(labels)[labels] ** -float(balance)
    return weights / weights.mean()
