"""Whether new tumours have as many calls as the training ones. Other sequencing or filters show in little else."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from oncoprior.cohort.burden import burden_among_others
from oncoprior.errors import InputError

# Times the highest training burden. Hypermutated tumours are rare, so a small cohort may well lack one.
_BEYOND = 20
# How many times a cohort's burden may lie beyond that of every training class, besides chance.
_COHORT_FACTOR, _STANDARD_ERRORS = 2, 3


def describe_burden(table: pd.DataFrame, labels: pd.Series) -> dict[str, Any]:
    calls = sparse.csr_array(table.to_numpy() > 0)
    burden = burden_among_others(calls)
    logs = pd.Series(np.log1p(burden), table.index)
    means = logs.groupby(labels).mean()
    return {
        "most": float(burden.max()),
        "usual": [float(means.min()), float(means.max())],
        "spread": float(logs.std()),
        "unseen": np.flatnonzero(calls.sum(0) == 0).tolist(),
    }


def unlike_burden(name: str, table: pd.DataFrame, known: dict[str, Any]) -> np.ndarray:
    """Which tumours have far more calls than any in training. A cohort with too many or too few raises InputError."""
    values = np.delete(table.to_numpy(), known["unseen"], axis=1)
    burden = (values > 0).sum(1) / np.maximum((~np.isnan(values)).mean(1), 1e-9)
    unlike, (low, high) = burden > _BEYOND * (known["most"] + 1), known["usual"]
    mean = np.log1p(burden[~unlike]).mean() if not unlike.all() else np.inf
    margin = np.log(_COHORT_FACTOR) + _STANDARD_ERRORS * known["spread"] / np.sqrt(max((~unlike).sum(), 1))
    if len(burden) > 2 and not low - margin < mean < high + margin:
        cause = "as from a panel of fewer genes" if mean < low else "as with germline or unfiltered calls"
        raise InputError(
            f"The tumours of table {name!r} have about {np.median(burden):.0f} of the model's genes mutated, {cause}, "
            f"and its training classes had {np.expm1(low):.0f} to {np.expm1(high):.0f}; "
            "sequence and filter them alike, or train on tumours like these."
        )
    return unlike
