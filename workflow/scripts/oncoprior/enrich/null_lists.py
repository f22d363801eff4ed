"""The top genes that a model's prior would give by itself, whichever genes carried the signal."""

import numpy as np
import pandas as pd

from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.membership import Membership

DRAWS = 400
_TINY = 1e-20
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

    def draw(self, importance: pd.Series, usual: pd.Series, depth: int, linked: int) -> np.ndarray:
        """Draws x `depth` positions in `genes`, from the top, among the `linked` genes with the strongest signals.

        The series are indexed by unit.
        """
        expected = usual[self.units].to_numpy(np.float32)
        corrected = importance[self.units].to_numpy(np.float32) / expected
        for units in self._strata:
            corrected[units] = np.sort(corrected[units])
        by_gene = np.ascontiguousarray((self._shares @ (corrected[self._places] * expected).T).T)
        # Unused genes would otherwise stand in the order of their names.
        by_gene += _TINY * self._signals
        by_gene[self._signals < 1 - (linked + 0.5) / len(self.genes)] = -1
        depth = min(depth, len(self.genes))
        top = np.argpartition(-by_gene, depth - 1, axis=1)[:, :depth]
        return np.take_along_axis(top, np.argsort(-np.take_along_axis(by_gene, top, 1), axis=1, kind="stable"), 1)
