"""How much of its input a model needs. Missing values count as the training mean, so it could call anything."""

from typing import Any

import numpy as np
import pandas as pd

from oncoprior.errors import InputError
from oncoprior.models import MIN_COVERAGE

Tables = list[slice | np.ndarray]  # positions among a model's features; a patient may lack all tables but one


def require_features(present: np.ndarray, tables: Tables, features: list[Any], rows: pd.Index) -> None:
    given = [table for table in tables if present[table].any()]
    for table in given or tables:
        if (has := present[table]).mean() < MIN_COVERAGE:
            names = pd.Index(features)[table]
            advice = "transpose it" if names.isin(rows).sum() > has.sum() else "use its names, or fit on those shared"
            raise InputError(
                f"The table has {has.sum()} of the model's {len(has)} features ({names[~has].tolist()[0]!r} is "
                f"absent), below {MIN_COVERAGE:.0%}; {advice}."
            )


def least_filled(values: np.ndarray, tables: Tables) -> np.ndarray:
    """For each table, the share of values in the emptiest row that has any."""
    filled = _filled(values, tables)
    return filled.min(0, where=filled > 0, initial=1)


def require_values(values: np.ndarray, tables: Tables, needed: np.ndarray, rows: pd.Index) -> None:
    filled = _filled(values, tables)
    short = filled < needed
    if tables and (refused := short.all(1) | (short & (filled > 0)).any(1)).any():
        raise InputError(
            f"{refused.sum()} of the {len(rows)} rows, such as {rows[refused].tolist()[0]!r}, have no values or far "
            "fewer than any training row; leave them out."
        )


def _filled(values: np.ndarray, tables: Tables) -> np.ndarray:
    """Rows x tables."""
    measured = ~np.isnan(values)
    return np.array([measured[:, table].mean(1) for table in tables]).reshape(len(tables), len(values)).T
