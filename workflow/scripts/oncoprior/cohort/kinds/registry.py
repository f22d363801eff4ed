"""Every kind of table, by name."""

from oncoprior.cohort.kinds.base import TableKind
from oncoprior.cohort.kinds.copy_number import CopyNumber
from oncoprior.cohort.kinds.expression import Expression
from oncoprior.cohort.kinds.features import Features
from oncoprior.cohort.kinds.methylation import Methylation
from oncoprior.cohort.kinds.mutation import Mutation
from oncoprior.cohort.kinds.protein import Protein
from oncoprior.errors import InputError

KINDS: dict[str, TableKind] = {
    kind.name: kind for kind in (Expression(), CopyNumber(), Features(), Mutation(), Protein(), Methylation())
}
DEFAULT_KIND = Expression.name


def table_kind(name: str) -> TableKind:
    """The kind that configs, results and saved models know by this name."""
    if name not in KINDS:
        raise InputError(f"kind cannot be {name!r}; choose one of {', '.join(KINDS)}.")
    return KINDS[name]


def guess_kind(table: str) -> TableKind:
    """The kind that a table's name suggests."""
    return next((kind for kind in KINDS.values() if table.lower() in kind.table_names), KINDS[DEFAULT_KIND])
