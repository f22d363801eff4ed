"""UCSC Xena's GDC counts, which it stores as log2(count + 1) and so not corrected for depth.

Only their values tell them from logged TPM, so they are read as a plain table first, in whatever layout.
"""

import numpy as np

from oncoprior.sources.annotations import NOT_GENE, named
from oncoprior.sources.formats.base import LARGEST_LOG, Measurements, note
from oncoprior.sources.formats.rows import ENSEMBL_GENE, mostly

# The odds, as a logarithm, below which other logged values would not all come so near whole counts.
_CHANCE = np.log(1e-6)
# In log2. Upper quartiles spread by 0.06 in CPTAC's normalised colon tumours, and by 0.3 in TCGA's raw ones.
_DEPTH_SPREAD = 0.15
_SAMPLES = 20  # enough to judge by
_GENES = 200


def restore_counts(measured: Measurements, scale: str, trained: str) -> None:
    """In place, if the values are logged counts. `scale` is the user's, and `trained` a saved model's."""
    values, genes = measured.values, measured.ensembl or measured.symbol or measured.entrez or []
    top = values[:_GENES, :_SAMPLES][~named(NOT_GENE, genes[:_GENES])]
    if scale not in ("auto", "counts") or not _come_back_whole(top[~np.isnan(top)].astype(float)):
        return
    found = f"{measured.path.name} is a table of log2(count + 1)"
    if scale == "counts" or _are_raw(values, genes, trained):
        np.exp2(values.clip(max=LARGEST_LOG, out=values), out=values)  # a row of totals may be larger
        values -= 1
        np.rint(values, out=values)
        measured.scale, choice = "counts", "the counts are restored; scale log takes the values as they are"
    else:
        measured.scale, choice = "log", "they are taken as corrected for depth; scale counts restores the counts"
    measured.steps[:0] = [note(found), note(choice)]


def _come_back_whole(logs: np.ndarray) -> bool:
    if not len(logs) or not (logs.min() >= 0 and logs.max() < LARGEST_LOG):
        return False
    # Rounding to the file's decimals, and to a float32, leaves each count this uncertain.
    decimals = next((places for places in range(5) if np.allclose(logs, logs.round(places), 0, 2e-6)), 5)
    counts = 2 ** logs[logs % 1 > 0] - 1
    slack = (counts + 1) * np.log(2) * 0.6 * 10.0**-decimals
    return bool((abs(counts - counts.round()) <= slack).all() and np.log(np.minimum(2 * slack, 1)).sum() < _CHANCE)


def _are_raw(logs: np.ndarray, genes: list[str], trained: str) -> bool:
    """Xena's are. Under other ids they may be normalised and rounded, as CPTAC's are, and then depths are alike."""
    # A model of logged values may have been trained on just such a file.
    if trained in ("counts", "log"):
        return trained == "counts"
    if mostly(genes, ENSEMBL_GENE):
        return True
    return trained == "auto" and bool(np.nanquantile(logs[:, :_SAMPLES], 0.75, axis=0).std() > _DEPTH_SPREAD)
