"""UCSC Xena's GDC counts, which it stores as log2(count + 1) and so not corrected for depth."""

import numpy as np

from oncoprior.sources.formats.base import LARGEST_LOG, Format, Measurements, Request, Source, note
from oncoprior.sources.formats.cells import read_rows, sample_columns
from oncoprior.sources.formats.rows import ENSEMBL_GENE, identify, mostly

# The odds, as a logarithm, below which other logged values would not all come so near whole counts.
_CHANCE = np.log(1e-6)


def recognise(source: Source) -> bool:
    table = source.table
    ids = [row[0] for row in table.preview]
    if not mostly(ids, ENSEMBL_GENE) and table.keys[0] not in ("ensemblid", "xenasample"):
        return False
    cells = [cell.replace(",", ".") for row in table.preview for cell in row[1:50] if cell not in ("", "NA")]
    try:
        logs = np.array(cells, float)
    except ValueError:
        return False
    if not len(logs) or not (logs.min() >= 0 and logs.max() < LARGEST_LOG):
        return False
    # Rounding to the file's decimals, or to a float32, leaves each count this uncertain.
    decimals = min(max(len(cell.partition(".")[2]) for cell in cells), 5)
    counts = 2 ** logs[logs % 1 > 0] - 1
    slack = (counts + 1) * np.log(2) * 0.6 * 10.0**-decimals
    return bool((abs(counts - counts.round()) <= slack).all() and np.log(np.minimum(2 * slack, 1)).sum() < _CHANCE)


def read(source: Source, request: Request) -> Measurements:
    table = source.table
    numbers = sample_columns(table, 1)
    labels, values = read_rows(table, [0], numbers)
    measured = Measurements(source.path, values, [table.header[position] for position in numbers], labels[0])
    if request.scale in ("auto", "counts"):
        np.exp2(values, out=values)
        values -= 1
        measured.scale = "counts"
        measured.steps.append(note("the counts are restored; scale log takes the values as they are"))
        np.rint(values, out=values)
    return identify(measured, request)


FORMAT = Format("a table of log2(count + 1), as Xena's", recognise, read, kinds=("expression",))
