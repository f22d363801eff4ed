"""The top genes that a model's prior would give by itself, whichever genes carried the signal."""

import numpy as np
import pandas as pd

from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.membership import Membership

DRAWS = 400
_TINY = 1e-20
_TOP_TIER = 100
_MOST_STRATA, _LEAST_UNITS = 20, 20


class NullLists:
    """Deals a model's importances out again among its units, which are genes, complexes or regions of the genome.

    Each gene gets a random signal, and each unit the standardised sum of its genes' signals, so complexes that share
    genes rise together. Units then take the real importances in the order of those sums, but only from units that
    usually matter about as much. A null list thus has the real one's whole complexes and its share of hubs.
    """

    def __init__(self, members: GeneSets, usual: pd.Series, seed: int) -> None:
        """`members` has each unit's genes, and `usual` the importance to expect from its size or degree."""
        membership = Membership.from_sets(members)
        self.units, self.genes = membership.names, membership.genes
        matrix = membership.matrix.astype(np.float32)
        sizes = matrix.sum(1)[:, None]
        self._shares = (matrix / sizes).T.tocsr()
        # Draws x genes, spread evenly from 0 to 1.
        steps = np.arange(len(self.genes), dtype=np.float32) / len(self.genes)
        self._signals = np.random.default_rng(seed).permuted(np.tile(steps, (DRAWS, 1)), axis=1)
        scores = (matrix @ (self._signals.T - 0.5) / np.sqrt(sizes)).T
        count = np.clip(len(self.units) // _LEAST_UNITS, 1, _MOST_STRATA)
        stratum_of = np.ceil(count * usual[self.units].rank(pct=True).to_numpy())
        self._strata = [np.flatnonzero(stratum_of == stratum) for stratum in np.unique(stratum_of)]
        self._places = np.empty(scores.shape, np.int32)
        for units in self._strata:
            self._places[np.arange(DRAWS)[:, None], units[scores[:, units].argsort(1)]] = units

    def strongest(self, linked: np.ndarray, calls: pd.Series | None = None) -> np.ndarray:
        """Draws x genes: those with the strongest signals, as many as are `linked`.

        With each gene's mutation `calls`, they also match in how often they are mutated, since a link shows more easily
        in a long gene. The most mutated genes make one tier, and each further tier is twice as large.
        """
        if calls is None:
            return self._signals >= 1 - (linked.sum() + 0.5) / len(self.genes)
        ranks = calls.reindex(self.genes, fill_value=0).rank(method="first", ascending=False).to_numpy() - 1
        tier_of = np.log2(1 + ranks / min(_TOP_TIER, len(ranks) / 3)).astype(int)
        eligible = np.zeros(self._signals.shape, bool)
        for tier in np.unique(tier_of[linked]):
            signals = self._signals[:, (own := tier_of == tier)]
            eligible[:, own] = signals >= np.sort(signals, axis=1)[:, [-linked[own].sum()]]
        return eligible

    def draw(
        self, importance: pd.Series, usual: pd.Series, depth: int, eligible: np.ndarray | bool = True
    ) -> np.ndarray:
        """Draws x `depth` positions in `genes`, from the top, among the genes that are `eligible` in each draw.

        The series are indexed by unit.
        """
        expected = usual[self.units].to_numpy(np.float32)
        corrected = importance[self.units].to_numpy(np.float32) / expected
        for units in self._strata:
            corrected[units] = np.sort(corrected[units])
        by_gene = np.ascontiguousarray((self._shares @ (corrected[self._places] * expected).T).T)
        # Unused genes would otherwise stand in the order of their names.
        by_gene += _TINY * self._signals
        by_gene = np.where(eligible, by_gene, np.float32(-1))
        depth = min(depth, len(self.genes))
        top = np.argpartition(-by_gene, depth - 1, axis=1)[:, :depth]
        return np.take_along_axis(top, np.argsort(-np.take_along_axis(by_gene, top, 1), axis=1, kind="stable"), 1)
