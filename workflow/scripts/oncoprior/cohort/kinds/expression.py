"""Gene expression, from arrays or sequencing."""

from oncoprior.cohort.kinds.base import TableKind


class Expression(TableKind):
    name = "expression"
    table_names = (
        *("expression", "expr", "exp", "gex", "rna", "mrna", "rnaseq", "transcriptome", "transcriptomics"),
        *("counts", "tpm", "fpkm", "rpkm", "rsem", "array", "microarray", "nanostring"),
    )
    has_scale = True
    max_features = 5000
