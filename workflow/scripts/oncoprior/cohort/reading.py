"""What the reader of any kind of table is given, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from oncoprior.audit import Step
from oncoprior.sources.gene_names import GeneNames


@dataclass(frozen=True)
class ReadOptions:
    names: GeneNames
    orientation: str
    scale: str
    ids: str
    barcodes: str
    columns: Sequence[str] | None  # the fields to use
    samples: list[str] | None  # the sheet's ids, which show where a file has its own
    features: Sequence[str] | None  # a saved model's columns, by which fields are encoded


@dataclass
class Table:
    values: pd.DataFrame  # float32, samples x features
    steps: list[Step]
    inferred: dict[str, str]
