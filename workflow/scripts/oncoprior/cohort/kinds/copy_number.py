"""Copy number by gene, as log ratios or as calls from -2 to 2."""

from oncoprior.cohort.kinds.base import TableKind


class CopyNumber(TableKind):
    name = "copy_number"
    table_names = ("cnv", "cna")
    has_calls = True
    zero_is_normal = True
    along_genome = True
    parquet_packing = 20
