"""The genes of a knowledge source, under the names that tables use."""

import numpy as np

from oncoprior.sources.cells import MISSING_NUMBER
from oncoprior.sources.gene_names import GeneNames, is_date, tidy


def node_names(written: list[str], entrez: list[str] | None, names: GeneNames, as_written: bool) -> np.ndarray:
    """Approved symbols where there are any. Gaps and dates come out empty."""
    entries = list(zip(written, entrez or [""] * len(written), strict=True))
    distinct = list(dict.fromkeys(entries))
    symbols = np.full(len(distinct), None)
    if not names.is_empty:
        symbols = names.resolve([name for name, _ in distinct], [number for _, number in distinct])

    def own(name: str) -> str:
        # Monarch's genes come as SYMBOL|HGNC:id, and go by the symbol where the id is unknown.
        name = name.partition("|HGNC:")[0]
        name = name if as_written and names.is_empty else tidy(name)
        return "" if name in MISSING_NUMBER or is_date(tidy(name)) else name

    lookup = {entry: symbol or own(entry[0]) for entry, symbol in zip(distinct, symbols, strict=True)}
    return np.array([lookup[entry] for entry in entries], object)
