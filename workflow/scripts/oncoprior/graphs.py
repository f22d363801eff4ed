"""Table rows as graphs (X2Graph's Algorithm 1), stored as one edge list and each patient's nodes."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from oncoprior.errors import InputError, no_shared_gene
from oncoprior.knowledge.network import Network
from oncoprior.storage import PathLike, read_details, write_parquet

if TYPE_CHECKING:
    from torch_geometric.data import Data

_PATIENTS_PER_BLOCK = 128


def write_graphs(
    matrix: pd.DataFrame, network: Network, prune: bool, edges_path: PathLike, nodes_path: PathLike, table: str = ""
) -> None:
    """Store each row's graph. `prune` drops nodes whose value is zero; a missing value stays, as NaN.

    `table` is the matrix's name in its cohort.
    """
    network = network.restrict(matrix.columns)
    if not len(network.genes):
        raise no_shared_gene("the knowledge base")
    columns = matrix.columns.get_indexer(network.genes)
    values = matrix.to_numpy(np.float32)
    starts = range(0, len(matrix), _PATIENTS_PER_BLOCK)
    blocks = [_node_lists(values[start : start + _PATIENTS_PER_BLOCK].take(columns, axis=1), prune) for start in starts]
    nodes = pa.concat_tables(blocks).add_column(0, "sample", pa.array(list(matrix.index)))
    write_parquet(nodes, nodes_path, of_table=table)
    network.save(edges_path)


def _node_lists(values: np.ndarray, prune: bool) -> pa.Table:
    kept = values != 0 if prune else np.ones(values.shape, bool)
    offsets = np.concatenate([[0], kept.sum(1).cumsum()]).astype(np.int32)
    features = np.broadcast_to(np.arange(values.shape[1], dtype=np.int32), values.shape)
    lists = {"feature": features[kept], "value": values[kept]}
    return pa.table({name: pa.ListArray.from_arrays(offsets, flat) for name, flat in lists.items()})


class StoredGraphs:
    """Reads what `write_graphs` wrote. A feature index is a position in `network.genes`."""

    def __init__(self, edges_path: PathLike, nodes_path: PathLike) -> None:
        self.network = Network.load(edges_path)
        self._nodes_path, self.table = nodes_path, read_details(nodes_path).get("of_table", "")
        self.samples = pd.Index(pq.read_table(nodes_path, columns=["sample"])["sample"].to_pylist(), name="sample")

    def to_frame(self) -> pd.DataFrame:
        """Samples x genes, with 0 for a pruned node."""
        values = np.zeros((len(self.samples), len(self.network.genes)), np.float32)
        rows = iter(values)
        with pq.ParquetFile(self._nodes_path) as file:
            for block in file.iter_batches(_PATIENTS_PER_BLOCK, columns=["feature", "value"]):
                for features, cells in zip(block["feature"], block["value"], strict=True):
                    next(rows)[features.values.to_numpy()] = cells.values.to_numpy()
        return pd.DataFrame(values, self.samples, self.network.genes.tolist(), copy=False)

    def graph(self, sample: str) -> "Data":
        """One patient's graph. A row of `x` is a node's feature index and unscaled value."""
        import torch
        from torch_geometric.data import Data

        if sample not in self.samples:
            raise InputError(f"No graph is stored for sample {sample!r}; choose one of the cohort's samples.")
        nodes = pq.read_table(self._nodes_path, filters=[("sample", "==", sample)])
        features, values = (nodes[name][0].values.to_numpy() for name in ("feature", "value"))
        arcs = self.network.restrict(self.network.genes[features]).arcs()
        x = np.stack([features, values], axis=1).astype(np.float32)
        return Data(x=torch.from_numpy(x), edge_index=torch.from_numpy(arcs.astype(np.int64)))
