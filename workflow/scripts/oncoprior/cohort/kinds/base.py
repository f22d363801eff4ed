"""What the pipeline may ask of a kind of table. The defaults suit a continuous measurement of genes."""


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
    # Whether neighbours on a chromosome share their values, so that genes' positions matter and long ties are usual.
    along_genome = False
    # How many of the most variable columns are enough for trees. None keeps them all.
    max_features: int | None = None
    # How many times larger the table is in memory than as Parquet, which packs repeated values.
    parquet_packing = 1

    @property
    def words(self) -> str:
        """The name as a sentence has it."""
        return self.name.replace("_", " ")

    @property
    def unit(self) -> str:
        """What one column is called."""
        return "gene" if self.has_genes else "feature"
