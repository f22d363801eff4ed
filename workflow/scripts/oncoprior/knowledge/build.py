"""From source files to networks, under the names that tables use."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy import sparse

from oncoprior.audit import Step
from oncoprior.errors import InputError
from oncoprior.knowledge.columns import expand_to_columns
from oncoprior.knowledge.naming import node_names
from oncoprior.knowledge.network import Network
from oncoprior.sources import groups, networks
from oncoprior.sources.cells import few
from oncoprior.sources.gene_names import GeneNames, is_date, tidy
from oncoprior.sources.table_file import TableFile
from oncoprior.storage import PathLike

__all__ = ["expand_to_columns", "read_network"]

MAX_GROUP_SIZE = 10_000
MAX_GROUP_EDGES = 100_000_000
_PAIRS_AT_ONCE = 10_000_000


def read_network(
    paths: Sequence[PathLike], format: str, names: GeneNames, min_score: float | None = None, directed: bool = False
) -> tuple[Network, list[Step]]:
    """Several files of one format are merged. Genes that share a group are all joined to each other."""
    formats = ("auto", "edges", "string", "biogrid", *groups.READERS)
    if format not in formats:
        raise InputError(f"There is no network format {format!r}; choose one of {', '.join(formats)}.")
    if not paths or (format == "string" and len(paths) != 2):
        needed = "two files, protein.links and protein.info" if format == "string" else "a file"
        raise InputError(f"The network format {format} needs {needed}; {len(paths)} were given.")
    if format == "auto":
        format = _network_format(paths[0])
    if min_score is not None and format not in ("string", "edges"):
        raise InputError(f"The network format {format} has no scores; remove min_score.")
    if directed and format != "edges":
        raise InputError(f"The network format {format} has no direction; remove directed, or give an edge list.")
    if format in groups.READERS:
        network, steps = _from_groups(paths, format, names)
    elif format == "string":
        network, steps = _from_pairs([networks.read_string(paths[0], paths[1], min_score)], names, directed)
    elif format == "biogrid":
        network, steps = _from_pairs([networks.read_biogrid(path) for path in paths], names, directed)
    else:
        network, steps = _from_pairs([networks.read_edges(path, min_score) for path in paths], names, directed)
    if not network.edge_count:
        raise InputError(
            f"{paths[0]} gives no edge between two different genes as {format}; check the file and its format."
        )
    return network, steps


def _network_format(path: PathLike) -> str:
    """A provider's table would pass for an edge list, and give edges between the wrong columns."""
    grouping = groups.group_format(path)
    # Before the guess at a GMT, which a phrase in the second column would satisfy. A GMT's rows may be no table.
    with suppress(InputError):
        if networks.is_biogrid(TableFile.open(path)):
            return "biogrid"
    if grouping and grouping != "memberships":
        return grouping
    table = TableFile.open(path)
    return grouping if grouping and groups.has_group_column(table) and not networks.is_edge_list(table) else "edges"


def _positions(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sorted names, and the position of each node among them: -1 where it has no name."""
    positions, genes = pd.factorize(np.array([node or None for node in nodes], object), sort=True)
    return np.asarray(genes, object), positions.astype(np.int32)


def _naming_step(written: Iterable[str], genes: np.ndarray, names: GeneNames) -> Step:
    distinct = set(written) - {""}
    approved = sum(gene in names.locations for gene in genes)
    reason = (
        "names as written" if names.is_empty else f"{approved} have an approved symbol; the others keep their names"
    )
    if dates := sorted(name for name in distinct if is_date(tidy(name))):
        reason += f"; {len(dates)} were turned into dates by a spreadsheet ({few(dates)})"
    return Step("network names", "genes", len(distinct), len(genes), reason)


def _from_pairs(files: list[networks.Pairs], names: GeneNames, directed: bool) -> tuple[Network, list[Step]]:
    named = [node_names(pairs.nodes, pairs.entrez, names, as_written=True) for pairs in files]
    for pairs, nodes in zip(files, named, strict=True):
        used = np.zeros(len(nodes), bool)
        used[pairs.first] = used[pairs.second] = True
        nodes[~used] = ""
    genes, positions = _positions(np.concatenate(named))
    lookups = np.split(positions, np.cumsum([len(nodes) for nodes in named])[:-1])
    ends = [(lookup[pairs.first], lookup[pairs.second]) for lookup, pairs in zip(lookups, files, strict=True)]
    first, second = ends[0] if len(ends) == 1 else np.concatenate(ends, axis=1)
    # An edge with an unnamed end becomes a self-loop, which the network drops.
    unnamed = (first < 0) | (second < 0)
    first[unnamed] = second[unnamed] = 0
    network = Network.from_positions(genes, first, second, directed)
    return network, [
        *(step for pairs in files for step in pairs.steps),
        _naming_step((node for pairs in files for node in pairs.nodes), genes, names),
        Step("distinct edges", "edges", len(first), network.edge_count, "without repeats, self-loops or unnamed ends"),
    ]


def _from_groups(paths: Sequence[PathLike], format: str, names: GeneNames) -> tuple[Network, list[Step]]:
    files = [groups.READERS[format](path) for path in paths]
    if format == "lines":  # line numbers mean nothing across files
        files = [
            found._replace(groups=[f"{g} of {p}" for g in found.groups]) for found, p in zip(files, paths, strict=True)
        ]
    genes, members = _positions(np.concatenate([node_names(f.genes, f.entrez, names, as_written=True) for f in files]))
    owners, titles = pd.factorize(np.array([group for found in files for group in found.groups], object))
    named = members >= 0
    incidence = sparse.csr_array((named[named], (owners[named], members[named])), shape=(len(titles), len(genes)))
    sizes = np.diff(incidence.indptr).astype(np.int64)
    if sizes.max(initial=0) > MAX_GROUP_SIZE:
        raise InputError(
            f"{paths[0]}: the group {titles[sizes.argmax()]!r} has {sizes.max():,} genes, over the limit of "
            f"{MAX_GROUP_SIZE:,} for joining every pair; remove it."
        )
    network = Network(genes, _join_members(incidence, paths[0]))
    pair_count = int((sizes * (sizes - 1) // 2).sum())
    return network, [
        _naming_step((gene for found in files for gene in found.genes), genes, names),
        Step(
            "distinct edges", "edges", pair_count, network.edge_count, f"pairs that share one of {len(titles)} groups"
        ),
    ]


def _join_members(incidence: sparse.csr_array, path: PathLike) -> np.ndarray:
    """Sorted edges between genes that share a group, a few genes at a time, so that memory follows the result."""
    by_gene = incidence.T.tocsr()
    step = max(1, _PAIRS_AT_ONCE // max(1, by_gene.shape[0]))
    blocks, count = [np.empty((2, 0), np.int32)], 0
    for start in range(0, by_gene.shape[0], step):
        shared = by_gene[start : start + step] @ incidence
        # Going by way of columns sorts each row in linear time.
        first, second = sparse.triu(shared, k=start + 1, format="csc").tocsr().tocoo().coords
        blocks.append(np.array([first + start, second], np.int32))
        if (count := count + len(first)) > MAX_GROUP_EDGES:
            raise InputError(
                f"{path}: joining the genes of each group passes the limit of {MAX_GROUP_EDGES:,} edges; "
                "remove the largest groups."
            )
    return np.concatenate(blocks, axis=1)
