"""Over-representation of a library's terms in many gene lists, against the genes that a model could see."""

from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.special import gammaln

from oncoprior.enrich.loci import band_numbers, locus_tails
from oncoprior.knowledge.gene_sets import GeneSets


class Overlaps(NamedTuple):
    """The terms that one list touches."""

    terms: np.ndarray
    counts: np.ndarray
    genes: pa.Array
    list_size: int


class Universe:
    """A library cut to the background. Case is ignored, since Enrichr writes C11orf65 as C11ORF65."""

    def __init__(self, library: GeneSets, background: list[str]) -> None:
        spellings = {gene.upper(): gene for gene in sorted(background)}
        self.genes = pa.array(list(spellings.values()), pa.large_string())
        self.terms = sorted(library)
        self._term_names = pa.array(self.terms, pa.string())
        self._rows = {gene: row for row, gene in enumerate(spellings)}
        members = pa.array(chain.from_iterable(library[term] for term in self.terms), pa.string())
        rows = pc.index_in(pc.utf8_upper(members), pa.array(list(spellings), pa.string())).fill_null(-1).to_numpy()
        columns = np.repeat(np.arange(len(library)), [len(library[term]) for term in self.terms])
        known = rows >= 0
        self.members = sparse.csr_array(
            (np.ones(known.sum(), bool), (rows[known], columns[known])), shape=(len(spellings), len(library))
        )
        self.term_sizes = np.bincount(self.members.indices, minlength=len(library))
        self._log_factorials = gammaln(np.arange(len(self.genes) + 1) + 1)

    def positions(self, genes: list[str]) -> np.ndarray:
        """Each gene's row, in the order given. All must be in the background."""
        return np.array([self._rows[gene.upper()] for gene in genes], np.int64)

    def rows(self, genes: list[str]) -> np.ndarray:
        return np.array(sorted(self._rows[gene] for gene in self._rows.keys() & map(str.upper, genes)), np.int64)

    def overlaps(self, genes: list[str]) -> Overlaps:
        rows = self.rows(genes)
        hits = self.members[rows].tocsc()
        terms = np.flatnonzero(np.diff(hits.indptr))
        offsets = np.append(hits.indptr[terms], hits.nnz)
        names = pa.LargeListArray.from_arrays(offsets, self.genes.take(rows[hits.indices]))
        return Overlaps(terms, np.diff(offsets), pc.binary_join(names, pa.scalar(";", pa.large_string())), len(rows))

    def p_values(self, genes: list[str], found: Overlaps, bands: np.ndarray | None) -> np.ndarray:
        """For the terms of `found`, if the genes were independent draws or, with the background's `bands`, the loci."""
        if bands is None:
            return _upper_tails(found, self.term_sizes, self._log_factorials)
        rows = self.rows(genes)
        return locus_tails(self.members[rows][:, found.terms], bands, rows, self.term_sizes[found.terms])

    def fdr(self, p_values: np.ndarray) -> np.ndarray:
        """Benjamini-Hochberg over every term with a gene. One that a list misses is a test too, with p = 1."""
        order = np.argsort(p_values, kind="stable")
        scaled = p_values[order] * np.count_nonzero(self.term_sizes) / np.arange(1, len(order) + 1)
        return np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)[np.argsort(order)]

    def enrich(self, gene_lists: GeneSets, bands: np.ndarray | None = None) -> pd.DataFrame:
        overlaps = {name: self.overlaps(genes) for name, genes in gene_lists.items()}
        return self.join(
            [self.table(name, found, self.p_values(gene_lists[name], found, bands)) for name, found in overlaps.items()]
        )

    def bands(self, positions: pd.DataFrame | None) -> np.ndarray | None:
        return None if positions is None else band_numbers(self.genes.to_pylist(), positions)

    def table(self, name: str, found: Overlaps, p_values: np.ndarray) -> pa.Table:
        order = np.argsort(-found.counts if np.isnan(p_values).any() else p_values, kind="stable")
        terms, overlap, p_values = found.terms[order], found.counts[order].astype(np.int64), p_values[order]
        sizes = self.term_sizes[terms]
        neither = len(self.genes) - sizes - found.list_size + overlap
        return pa.table(
            {
                "list": pa.repeat(name, len(terms)),
                "term": self._term_names.take(terms),
                "overlap": overlap,
                "term_size": sizes,
                "list_size": np.full(len(terms), found.list_size),
                "odds_ratio": (overlap + 0.5)
                * (neither + 0.5)
                / ((sizes - overlap + 0.5) * (found.list_size - overlap + 0.5)),
                "p_value": p_values,
                "fdr": self.fdr(p_values),
                "genes": found.genes.take(order),
            }
        )

    def join(self, tables: list[pa.Table]) -> pd.DataFrame:
        return pa.concat_tables([self.table("", self.overlaps([]), np.empty(0)), *tables]).to_pandas()


def enrich(
    gene_lists: dict[str, list[str]], library: GeneSets, background: list[str], positions: pd.DataFrame | None = None
) -> pd.DataFrame:
    """One row per list and term that overlap, in the lists' order, then by p-value and term.

    Genes outside `background` count nowhere. `genes` is the overlap, sorted and joined by semicolons.
    For copy number, give `GeneNames.positions()`: the p-values then count loci rather than genes.
    The test takes genes for independent draws, which a model's top genes are not: `significance` tests those.
    """
    universe = Universe(library, background)
    return universe.enrich(gene_lists, universe.bands(positions))


def _upper_tails(found: Overlaps, term_sizes: np.ndarray, log_factorials: np.ndarray) -> np.ndarray:
    """Hypergeometric p-values. Thousands of terms share a few hundred sizes, so one table serves them all.

    scipy's hypergeom.sf gives the same values, but would take nine tenths of the whole test's time.
    """

    def log_choose(n: np.ndarray | int, k: np.ndarray | int) -> np.ndarray:
        rest = np.subtract(n, k)
        return np.where(rest >= 0, log_factorials[n] - log_factorials[k] - log_factorials[rest], -np.inf)

    total, drawn = len(log_factorials) - 1, found.list_size
    sizes, size_rows = np.unique(term_sizes[found.terms], return_inverse=True)
    hits = np.arange(min(drawn, sizes.max(initial=0)) + 1)
    ways = log_choose(sizes[:, None], hits) + log_choose(total - sizes[:, None], drawn - hits)
    tails = np.exp(ways - log_choose(total, drawn))[:, ::-1].cumsum(axis=1)[:, ::-1]
    return tails[size_rows, found.counts].clip(max=1)
