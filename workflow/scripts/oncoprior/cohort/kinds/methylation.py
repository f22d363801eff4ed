"""DNA methylation by gene, as beta values."""

from oncoprior.cohort.kinds.base import TableKind


class Methylation(TableKind):
    name = "methylation"
    table_names = ("methylation", "meth", "methyl", "methylome", "dnam", "beta", "betas")
    max_features = 5000
