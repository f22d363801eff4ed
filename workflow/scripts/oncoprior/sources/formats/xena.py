"""UCSC Xena's GDC counts, which it stores as log2(count + 1) and so not corrected for depth."""

from itertools import compress

import numpy as np
import pandas as pd

from oncoprior.sources.annotations import NOT_GENE, named
from oncoprior.sources.formats.base import LARGEST_LOG, Format, Measurements, Request, Source, note
from oncoprior.sources.formats.cells import read_rows, sample_columns
from oncoprior.sources.formats.rows import ENSEMBL_GENE, identify, mostly
from oncoprior.sources.gene_columns import GENE_COLUMNS, SYMBOL_COLUMNS
from oncoprior.sources.table_file import TableFile

# The odds, as a logarithm, below which other logged values would not all come so near whole counts.
_CHANCE = np.log(1e-6)
# In log2. Upper quartiles spread by 0.06 in CPTAC's normalised colon tumours, and by 0.3 in TCGA's raw ones.
_DEPTH_SPREAD = 0.15
_SAMPLES = 20  # enough to judge by


def _ids(table: TableFile) -> int | None:
    ensembl = (p for p in range(len(table.header))[:10] if mostly([row[p] for row in table.preview], ENSEMBL_GENE))
    return next(ensembl, table.find("xena_sample", "Ensembl_ID", *SYMBOL_COLUMNS))


def _samples(table: TableFile, ids: int) -> list[int]:
    genes = {ids, *map(table.find, GENE_COLUMNS)}
    return [position for position in sample_columns(table, 0) if position not in genes]


def recognise(source: Source) -> bool:
    """No title tells these from logged TPM, but only counts come back whole."""
    table = source.table
    if not table.preview or (ids := _ids(table)) is None:
        return False
    samples, others = _samples(table, ids)[:_SAMPLES], named(NOT_GENE, [row[ids] for row in table.preview])
    cells = [row[p].replace(",", ".") for row in compress(table.preview, ~others) for p in samples]
    logs = pd.to_numeric(pd.Series(cells, dtype=object), errors="coerce").dropna().to_numpy(float)
    if not len(logs) or not (logs.min() >= 0 and logs.max() < LARGEST_LOG):
        return False
    # Rounding to the file's decimals, or to a float32, leaves each count this uncertain.
    decimals = next((places for places in range(5) if np.allclose(logs, logs.round(places), 0, 1e-9)), 5)
    counts = 2 ** logs[logs % 1 > 0] - 1
    slack = (counts + 1) * np.log(2) * 0.6 * 10.0**-decimals
    return bool((abs(counts - counts.round()) <= slack).all() and np.log(np.minimum(2 * slack, 1)).sum() < _CHANCE)


def read(source: Source, request: Request) -> Measurements:
    table = source.table
    numbers = _samples(table, ids := _ids(table) or 0)
    labels, values = read_rows(table, [ids], numbers)
    measured = Measurements(source.path, values, [table.header[position] for position in numbers], labels[ids])
    if request.scale == "counts" or (request.scale == "auto" and _are_raw(values, labels[ids], request.prefer)):
        np.exp2(values.clip(max=LARGEST_LOG, out=values), out=values)  # a row of totals may be larger
        values -= 1
        measured.scale = "counts"
        measured.steps.append(note("the counts are restored; scale log takes the values as they are"))
        np.rint(values, out=values)
    elif request.scale == "auto":
        measured.scale = "log"
        measured.steps.append(note("they are taken as corrected for depth; scale counts restores the counts"))
    return identify(measured, request)


def _are_raw(logs: np.ndarray, genes: list[str], trained: str) -> bool:
    """Xena's are. Under other ids they may be normalised and rounded, as CPTAC's are, and then depths are alike."""
    if mostly(genes, ENSEMBL_GENE) or trained == "counts":
        return True
    return trained == "auto" and bool(np.nanquantile(logs[:, :_SAMPLES], 0.75, axis=0).std() > _DEPTH_SPREAD)


FORMAT = Format("a table of log2(count + 1)", recognise, read, kinds=("expression",))
