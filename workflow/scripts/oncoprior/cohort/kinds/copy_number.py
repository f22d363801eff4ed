"""Copy number by gene, as log ratios or as calls from -2 to 2."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oncoprior.cohort.kinds.base import TableKind

if TYPE_CHECKING:
    import numpy as np


class CopyNumber(TableKind):
    name = "copy_number"
    table_names = ("cnv", "cna")
    has_calls = True
    zero_is_normal = True
    along_genome = True
    parquet_packing = 20  # five values, in long runs
    merge_rule = f"{TableKind.merge_rule}; whole calls stay whole"

    def merge_rows(self, rows: np.ndarray) -> np.ndarray:
        import numpy as np

        mean = super().merge_rows(rows)
        return np.where((rows % 1 > 0).any(0), mean, np.trunc(mean + np.copysign(0.5, mean)))
