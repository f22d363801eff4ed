"""What the reader of any kind of table is given, and what it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from oncoprior.audit import Step
from oncoprior.sources.formats.platform import Platform
from oncoprior.sources.gene_names import GeneNames


@dataclass(frozen=True)
class ReadOptions:
    names: GeneNames
    orientation: str
    scale: str
    ids: str
    barcodes: str
    columns: str | Sequence[str] | None  # the columns to use, or a glob for them
    samples: list[str] | None  # the sheet's ids, which show where a file has its own
    features: Sequence[str] | None  # a saved model's columns, by which fields are encoded
    fields: Sequence[str] = ()  # columns of the sample sheet, which are never genes
    trained: Mapping[str, str] = field(default_factory=dict)  # how a saved model's own table was read
    platform: Platform | None = None  # for a table of probes
    prefer: str = "auto"  # the scale of a saved model's own table


@dataclass
class Table:
    values: pd.DataFrame  # float32, samples x features
    steps: list[Step]
    inferred: dict[str, str]
