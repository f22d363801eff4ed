"""Gene expression, from arrays or sequencing."""

from oncoprior.cohort.kinds.base import TableKind


class Expression(TableKind):
    name = "expression"
    has_scale = True
    max_features = 5000
