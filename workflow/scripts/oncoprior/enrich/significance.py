"""Whether a term holds more of a model's top genes than the labels' noise and the prior's structure explain."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import betainc

from oncoprior.enrich.enrichment import Universe
from oncoprior.evaluate import ALPHA

COLUMNS = ["linked", "expected", "null_share", "fdr"]


def judge_terms(
    universe: Universe, link: pd.Series, null_rows: np.ndarray, bands: np.ndarray | None = None
) -> pd.DataFrame:
    """Terms x `COLUMNS`, for one list of genes.

    `link` has each listed gene's p for its link to the labels, and only the linked genes count. `null_rows` is
    draws x rows of `universe`, from the top of each null list. A term must beat the null lists and independent draws,
    of loci if there are `bands`, and no term is surer than the list's link to the labels.
    """
    linked = list(link.index[link < ALPHA])
    found = universe.overlaps(linked)
    draws, size = len(null_rows), found.list_size
    picks = np.ones(draws * size, np.float32), null_rows[:, :size].ravel(), size * np.arange(draws + 1)
    lists = sparse.csr_array(picks, shape=(draws, len(universe.genes)))
    overlaps = (lists @ universe.members[:, found.terms].astype(np.float32)).toarray()
    null_share = (overlaps >= found.counts).mean(0)
    chances = [universe.p_values(linked, found, bands), null_share, fitted_tails(overlaps, found.counts, size)]
    fdr = universe.fdr(np.max(chances, axis=0)).clip(min=link.min())
    columns = dict(zip(COLUMNS, [found.counts, overlaps.mean(0), null_share, fdr], strict=True))
    return pd.DataFrame(columns, np.array(universe.terms, object)[found.terms])


def fitted_tails(overlaps: np.ndarray, observed: np.ndarray, size: int) -> np.ndarray:
    """Upper tails beyond the reach of the draws: binomial in clumps of genes, with the draws' mean and variance."""
    share = (overlaps.sum(0, dtype=float) + 0.5) / (len(overlaps) * size + 1)
    clump = (overlaps.var(0, dtype=float) / (max(size, 1) * share * (1 - share))).clip(min=1)
    return betainc(observed / clump, (size - observed) / clump + 1, share)
