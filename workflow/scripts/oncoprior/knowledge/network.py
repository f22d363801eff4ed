"""A knowledge base: which features are related."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike
from scipy import sparse

from oncoprior.storage import PathLike, read_arrow, write_parquet

if TYPE_CHECKING:
    import networkx


@dataclass(frozen=True, eq=False)
class Network:
    """Sorted gene names, and sorted distinct edges between their positions, without self-loops.

    An undirected edge is held once, with the smaller position first. A gene may have no edge.
    """

    genes: np.ndarray
    edges: np.ndarray  # int32, 2 x edges
    directed: bool = False

    @classmethod
    def from_positions(cls, genes: np.ndarray, first: ArrayLike, second: ArrayLike, directed: bool = False) -> Self:
        """Tidy any pairs of positions in the sorted `genes`."""
        source, target = np.asarray(first, np.int32), np.asarray(second, np.int32)
        if not directed:
            source, target = np.minimum(source, target), np.maximum(source, target)
        proper = source != target
        present = np.ones(proper.sum(), bool)
        matrix = sparse.csr_array((present, (source[proper], target[proper])), shape=(len(genes), len(genes)))
        return cls(genes, np.array(matrix.tocoo().coords, np.int32), directed)

    @classmethod
    def from_pairs(cls, first: Iterable[str], second: Iterable[str], directed: bool = False) -> Self:
        ends = pd.concat([pd.Series(first, dtype=str), pd.Series(second, dtype=str)])
        positions, genes = pd.factorize(ends, sort=True)
        source, target = np.split(positions, 2)
        return cls.from_positions(np.asarray(genes, object), source, target, directed)

    @classmethod
    def from_networkx(cls, graph: "networkx.Graph") -> Self:
        """Nodes become genes by their text. Weights and other attributes are not kept."""
        genes = np.unique(np.array([str(node) for node in graph], object))
        ends = pd.Index(genes).get_indexer([str(node) for edge in graph.edges() for node in edge])
        return cls.from_positions(genes, ends[::2], ends[1::2], graph.is_directed())

    def to_networkx(self) -> "networkx.Graph":
        import networkx

        graph = networkx.DiGraph() if self.directed else networkx.Graph()
        graph.add_nodes_from(self.genes)
        graph.add_edges_from(self.genes[self.edges].T.tolist())
        return graph

    @property
    def edge_count(self) -> int:
        return int(self.edges.shape[1])

    def restrict(self, genes: Iterable[str]) -> Self:
        """The subnetwork induced on those of `genes` that the network has."""
        kept = pd.Index(self.genes).isin(set(genes))
        position = (np.cumsum(kept) - 1).astype(np.int32)
        return type(self)(self.genes[kept], position[self.edges[:, kept[self.edges].all(0)]], self.directed)

    def arcs(self) -> np.ndarray:
        """Source and target of every message: an undirected edge appears in both directions."""
        return self.edges if self.directed else np.concatenate([self.edges, self.edges[::-1]], axis=1)

    def degrees(self) -> pd.Series:
        return pd.Series(np.bincount(self.edges.ravel(), minlength=len(self.genes)), self.genes)

    def save(self, path: PathLike, **details: Any) -> None:
        edges = pa.table({"source": self.edges[0], "target": self.edges[1]})
        write_parquet(edges, path, genes=self.genes.tolist(), directed=self.directed, **details)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        table, details = read_arrow(path)
        edges = np.stack([table["source"].to_numpy(), table["target"].to_numpy()])
        return cls(np.array(details["genes"], object), edges, details["directed"])
