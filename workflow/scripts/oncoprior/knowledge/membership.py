"""Gene sets as a sparse matrix, which is far lighter than lists of names."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from oncoprior.knowledge.gene_sets import GeneSets


@dataclass(frozen=True, eq=False)
class Membership:
    names: list[str]
    genes: list[str]  # sorted
    matrix: sparse.csr_array  # boolean, sets x genes, with sorted and distinct indices

    @classmethod
    def from_sets(cls, sets: GeneSets) -> Self:
        positions, genes = pd.factorize(np.array(list(chain.from_iterable(sets.values())), object), sort=True)
        rows = np.repeat(np.arange(len(sets), dtype=np.int32), [len(members) for members in sets.values()])
        entries = np.ones(len(rows), bool), (rows, positions.astype(np.int32))
        return cls(list(sets), genes.tolist(), sparse.csr_array(entries, shape=(len(sets), len(genes))))

    def to_sets(self) -> GeneSets:
        genes = np.array(self.genes, object)
        spans = zip(self.names, pairwise(self.matrix.indptr), strict=True)
        return {name: genes[self.matrix.indices[start:stop]].tolist() for name, (start, stop) in spans}

    def restrict(self, genes: Iterable[str]) -> Self:
        """Keep those of `genes` that are in some set, and the sets that still have a member."""
        in_a_set = np.zeros(len(self.genes), bool)
        in_a_set[self.matrix.indices] = True
        allowed = set(genes)
        columns = np.flatnonzero(in_a_set & np.array([gene in allowed for gene in self.genes], bool))
        matrix = self.matrix if len(columns) == len(self.genes) else self.matrix[:, columns]
        rows = np.flatnonzero(np.diff(matrix.indptr))
        matrix = matrix if len(rows) == len(self.names) else matrix[rows]
        return type(self)([self.names[row] for row in rows], [self.genes[column] for column in columns], matrix)
