"""Somatic mutations by gene: 1 where a tumour has a call that changes the protein, and otherwise 0."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oncoprior.cohort.kinds.base import TableKind

if TYPE_CHECKING:
    import numpy as np


class Mutation(TableKind):
    name = "mutation"
    table_names = ("mutation", "mutations", "mut", "muts", "maf", "snv", "snvs", "variants")
    has_calls = True
    zero_is_normal = True
    parquet_packing = 100  # nearly all zeros
    merge_rule = "a gene is mutated if any of its rows is"

    def merge_rows(self, rows: np.ndarray) -> np.ndarray:
        import numpy as np

        return np.fmax.reduce(rows, axis=0)
