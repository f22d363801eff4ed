"""Clinical fields, and any other columns that are not genes."""

from oncoprior.cohort.kinds.base import TableKind


class Features(TableKind):
    name = "features"
    table_names = ("clinical", "features")
    has_genes = False
    has_fields = True
