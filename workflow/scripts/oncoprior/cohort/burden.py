"""How many genes a tumour has mutated, and what that alone predicts of each gene."""

import numpy as np
from scipy import sparse

BURDEN = "(burden)"  # its name among the genes of an explanation


def burden_among_others(calls: sparse.csr_array) -> np.ndarray:
    """Each tumour's count over the genes that another tumour has changed too, as a new patient's would be counted."""
    return calls @ (calls.sum(0) > 1.5).astype(np.float32)


def chances_from_burden(totals: np.ndarray, burden: np.ndarray) -> np.ndarray:
    """Genes x tumours: the chance of a call in passenger genes that are mutated in `totals` of the tumours."""
    exposure = burden.astype(float) + 0.5
    rates = totals / exposure.sum()
    for _ in range(8):
        chances = -np.expm1(-np.outer(rates, exposure))
        rates *= totals / chances.sum(1).clip(1e-9)
    return chances
