"""What the pipeline may ask of a kind of table. The defaults suit a continuous measurement of genes."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from oncoprior.audit import Step
    from oncoprior.cohort.reading import ReadOptions, Table
    from oncoprior.sources.formats.base import Measurements
    from oncoprior.sources.table_file import TableFile


class TableKind:
    name: str
    # The names of tables that `init` takes to be of this kind.
    table_names: tuple[str, ...] = ()

    # Whether the columns are genes, which are given current symbols, found in networks and tested for enrichment.
    has_genes = True
    # Whether the columns are a record's fields, which may be text, blank, a patient's id or derived from the label.
    has_fields = False
    # Whether a file may hold counts, linear or logged values, so that its scale has to be inferred.
    has_scale = False
    # Whether a file may hold whole-number calls in place of measurements.
    has_calls = False
    # Whether 0 means that a gene is unaltered, so that a patient's graph can do without it.
    zero_is_normal = False
    # Whether values are 0 or 1, and a sample's count of ones raises every gene's chance, most of all a long gene's.
    has_burden = False
    # Whether most samples lack some values, which differ from one sample to the next.
    has_gaps = False
    # Whether neighbours on a chromosome share their values, so that genes' positions matter and long ties are usual.
    along_genome = False
    # How many of the most variable columns are enough for trees. None keeps them all.
    max_features: int | None = None
    # How many times larger the table is in memory than as Parquet, which packs repeated values.
    parquet_packing = 1
    # The models that every task with such a table is to be compared with.
    baselines: tuple[str, ...] = ()
    # What `merge_rows` does, for the audit.
    merge_rule = "rows of one gene become their mean in each sample"

    @property
    def words(self) -> str:
        """The name as a sentence has it."""
        return self.name.replace("_", " ")

    @property
    def unit(self) -> str:
        """What one column is called."""
        return "gene" if self.has_genes else "feature"

    def read(self, file: TableFile, options: ReadOptions) -> Table:
        from oncoprior.cohort.gene_table import read_genes

        return read_genes(file, options, self.rescale, self.merge_rows, self.merge_rule)

    def take(self, measured: Measurements, options: ReadOptions) -> Table:
        """As `read`, for the values that a provider's format has handed over."""
        from oncoprior.cohort.gene_table import take_genes

        return take_genes(measured, options, self.rescale, self.merge_rows, self.merge_rule)

    def rescale(self, values: np.ndarray, samples: list[str], scale: str, source: str) -> tuple[str, list[Step]]:
        """Transform genes x samples in place, each sample by itself. Returns the scale that the file was on."""
        from oncoprior.cohort import scales

        if scale != "auto":
            return scale, scales.to_log_scale(values, scale, source)
        if not self.has_scale:
            return "none", []
        scale = scales.infer_scale(values, samples, source)
        return scale, scales.stray_samples(values, samples, scale) + scales.to_log_scale(values, scale, source)

    def merge_rows(self, rows: np.ndarray) -> np.ndarray:
        """Each sample's value for a gene that has several rows."""
        import numpy as np

        counts = (~np.isnan(rows)).sum(0)
        return np.nansum(rows, axis=0) / np.where(counts, counts, np.nan)

    def identifying(self, table: pd.DataFrame) -> pd.DataFrame:
        """The values of samples x features that make two samples duplicates if they agree."""
        return table
