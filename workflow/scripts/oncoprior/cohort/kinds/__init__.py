"""The kinds of table. A study is planned with these, so they import numpy and pandas only inside their methods."""

from oncoprior.cohort.kinds.base import TableKind
from oncoprior.cohort.kinds.registry import DEFAULT_KIND, KINDS, guess_kind, table_kind

__all__ = ["DEFAULT_KIND", "KINDS", "TableKind", "guess_kind", "table_kind"]
