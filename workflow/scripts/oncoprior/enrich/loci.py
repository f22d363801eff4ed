"""A test for copy number, which changes in runs of neighbouring genes. Each run is one piece of evidence."""

import numpy as np
import pandas as pd
from scipy import sparse

_UNPLACED = -2  # next to no band


def band_numbers(genes: list[str], positions: pd.DataFrame) -> np.ndarray:
    """Each gene's cytoband, numbered along the genome so that neighbours, and only they, differ by one."""
    placed = positions.set_axis(positions.index.astype(str).str.upper())
    placed = placed[~placed.index.duplicated()].reindex([gene.upper() for gene in genes])
    numbers = placed.groupby(["chromosome", "band"]).ngroup() + placed.groupby("chromosome").ngroup()
    return numbers.fillna(_UNPLACED).to_numpy(np.int64)


def mostly_placed(bands: np.ndarray) -> bool:
    return bool(2 * np.count_nonzero(bands == _UNPLACED) <= len(bands))


def locus_tails(hits: sparse.csr_array, bands: np.ndarray, rows: np.ndarray, term_sizes: np.ndarray) -> np.ndarray:
    """For each term, the chance that as many of a list's loci would hold one of its genes.

    `hits` is the list's genes x terms, `bands` covers the background, and `rows` places the list in it. A locus is
    the list's genes in a run of adjacent bands. Genes without a band might be neighbours, so they make one locus.
    """
    if not mostly_placed(bands):
        return np.full(len(term_sizes), np.nan)
    touched, band_of = np.unique(bands[rows], return_inverse=True)
    locus_of = np.cumsum(np.diff(touched, prepend=touched[:1]) > 1)[band_of]
    widths = np.bincount(locus_of)
    loci = sparse.csr_array((np.ones(len(rows), bool), (locus_of, np.arange(len(rows)))), (len(widths), len(rows)))
    observed = (loci @ hits).sum(axis=0)

    sizes, size_rows = np.unique(term_sizes, return_inverse=True)
    left = len(bands) - np.arange(widths.max(initial=0))
    # The chance that 1, 2, ... genes, drawn from the background, all miss a term of each size.
    misses = np.cumprod((1 - sizes / left[:, None]).clip(min=0), axis=0)
    # Row n is the chance of n hits or more among the loci so far.
    tails = np.zeros((observed.max(initial=0) + 1, len(sizes)))
    tails[0] = 1
    for miss in misses[widths - 1]:
        tails[1:] = miss * tails[1:] + (1 - miss) * tails[:-1]
    return tails[observed, size_rows]
