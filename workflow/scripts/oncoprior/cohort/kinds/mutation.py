"""Somatic mutations by gene: 1 where a tumour has a call that changes the protein, and otherwise 0."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oncoprior.cohort.kinds.base import TableKind

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd


class Mutation(TableKind):
    name = "mutation"
    table_names = ("mutation", "mutations", "mut", "muts", "maf", "snv", "snvs", "variants")
    has_calls = True
    zero_is_normal = True
    has_burden = True
    baselines = ("burden",)
    max_features = 1000
    parquet_packing = 100  # nearly all zeros
    merge_rule = "a gene is mutated if any of its rows is"

    def merge_rows(self, rows: np.ndarray) -> np.ndarray:
        import numpy as np

        return np.fmax.reduce(rows, axis=0)

    def identifying(self, table: pd.DataFrame) -> pd.DataFrame:
        """Rare calls tell tumours apart, and a sample of the genes would lose most. So genes share columns instead."""
        import numpy as np
        import pandas as pd

        from oncoprior.cohort.likeness import PROBES

        values = table.to_numpy(np.float32)
        folded = values[:, :PROBES].copy(order="K")
        for start in range(PROBES, values.shape[1], PROBES):
            block = values[:, start : start + PROBES]
            np.fmax(folded[:, : block.shape[1]], block, out=folded[:, : block.shape[1]])
        return pd.DataFrame(folded, table.index, copy=False)
