"""Every kind of table, by name."""

import re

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


def guess_kind(table: str) -> TableKind | None:
    """The kind that a table's name says, as tumour_rna does. None if its words say no kind, or several."""
    words = {table.lower(), *re.split(r"[^a-z]+", table.lower())}
    found = [kind for kind in KINDS.values() if words & {kind.name, *kind.table_names}]
    return found[0] if len(found) == 1 else None
