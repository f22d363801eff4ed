"""Somatic mutations by gene: 1 where a tumour has a call that changes the protein, and otherwise 0."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oncoprior.cohort.kinds.base import TableKind

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from oncoprior.audit import Step
    from oncoprior.cohort.reading import ReadOptions, Table
    from oncoprior.sources.formats.base import Measurements
    from oncoprior.sources.table_file import TableFile


class Mutation(TableKind):
    name = "mutation"
    table_names = ("mutation", "mutations", "mut", "muts", "maf", "snv", "snvs", "variants")
    zero_is_normal = True
    has_burden = True
    baselines = ("burden",)
    max_features = 1000
    parquet_packing = 100  # nearly all zeros
    merge_rule = "a gene is mutated if any of its rows is"

    def read(self, file: TableFile, options: ReadOptions) -> Table:
        from oncoprior.cohort.kinds.mutation_files import Changes
        from oncoprior.cohort.plain_table import read_plain

        measured, chosen = read_plain(Changes.of(file), options)
        table = self._take(measured, options, is_maf=False)
        table.inferred |= chosen
        return table

    def take(self, measured: Measurements, options: ReadOptions) -> Table:
        from oncoprior.sources.formats.registry import format_kind

        return self._take(measured, options, format_kind(measured.path) == self.name)

    def _take(self, measured: Measurements, options: ReadOptions, is_maf: bool) -> Table:
        from oncoprior.cohort.kinds.mutation_files import complete_calls, settle_blanks

        calls_only, steps = (True, []) if is_maf else settle_blanks(measured.values)
        measured.steps += steps
        table = super().take(measured, options)
        if calls_only:
            complete_calls(table, options)
        return table

    def rescale(self, values: np.ndarray, samples: list[str], scale: str, source: str) -> tuple[str, list[Step]]:
        from oncoprior.cohort.kinds.mutation_files import to_flags

        return "none", to_flags(values, source)

    def merge_rows(self, rows: np.ndarray) -> np.ndarray:
        import numpy as np

        return np.fmax.reduce(rows, axis=0)

    def identifying(self, table: pd.DataFrame) -> pd.DataFrame:
        """Rare calls tell tumours apart, and a sample of the genes would lose most. So genes share columns instead."""
        import numpy as np
        import pandas as pd

        from oncoprior.cohort.likeness import PROBES

        # At random, since a MAF lists each tumour's own genes in a run, and two such runs might otherwise meet.
        genes, order = table.to_numpy(np.float32).T, np.random.default_rng(0).permutation(table.shape[1])
        folded = genes[order[:PROBES]]
        for start in range(PROBES, len(genes), PROBES):
            block = genes[order[start : start + PROBES]]
            np.fmax(folded[: len(block)], block, out=folded[: len(block)])
        return pd.DataFrame(folded.T, table.index, copy=False)
