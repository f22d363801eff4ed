"""From source files to networks, gene sets and gene lists, under the names that tables use."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from oncoprior.audit import Step
from oncoprior.errors import InputError
from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.network import Network
from oncoprior.sources import groups, networks
from oncoprior.sources.cells import MISSING_NUMBER, few
from oncoprior.sources.gene_columns import ENTREZ_COLUMNS, GENE_COLUMNS
from oncoprior.sources.gene_names import GeneNames, is_date, tidy
from oncoprior.sources.table_file import TableFile
from oncoprior.storage import PathLike

MAX_GROUP_SIZE = 10_000

_GROUP_READERS = {
    "gmt": groups.read_gmt,
    "lines": groups.read_lines,
    "memberships": groups.read_memberships,
    "reactome": groups.read_reactome,
    "monarch": groups.read_monarch,
}


def read_network(
    paths: Sequence[PathLike], format: str, names: GeneNames, min_score: float | None = None, directed: bool = False
) -> tuple[Network, list[Step]]:
    """Several files of one format are merged. Genes that share a group are all joined to each other."""
    formats = ("auto", "edges", "string", "biogrid", *_GROUP_READERS)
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
    if format in _GROUP_READERS:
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


def expand_to_columns(network: Network, columns: Iterable[str]) -> Network:
    """The network on a table's columns, matched whatever their case. `name=level` columns take their field's edges."""
    columns = np.array(sorted(set(columns)), object)
    exact = {gene: position for position, gene in enumerate(network.genes)}
    folded = defaultdict(list)
    for gene, position in exact.items():
        folded[tidy(gene)].append(position)
    nodes, owners = [], []
    for number, column in enumerate(columns):
        fields = [column, *(column[:cut] for cut in range(len(column) - 1, 0, -1) if column[cut] == "=")]
        for field in fields:
            matches = [exact[field]] if field in exact else folded.get(tidy(field), [])
            nodes += matches
            owners += [number] * len(matches)
    if not nodes:
        raise InputError(
            f"The network ({few(network.genes)}) shares no name with the table ({few(columns)}); "
            "use the same kind of names in both, or give a gene table that links them."
        )
    shared, positions = np.unique(owners, return_inverse=True)
    shape = (len(network.genes), len(shared))
    spread = sparse.csr_array((np.ones(len(nodes), bool), (nodes, positions)), shape=shape)
    edges = sparse.csr_array((np.ones(network.edge_count, bool), tuple(network.edges)), shape=(shape[0],) * 2)
    first, second = (spread.T @ edges @ spread).tocoo().coords
    return Network.from_positions(columns[shared], first, second, network.directed)


def read_gene_sets(path: PathLike, names: GeneNames, format: str = "auto") -> GeneSets:
    if format == "auto":
        format = groups.group_format(path) or "lines"
    if format not in _GROUP_READERS:
        raise InputError(f"There is no gene set format {format!r}; choose one of auto, {', '.join(_GROUP_READERS)}.")
    found = _GROUP_READERS[format](path)
    sets = defaultdict(set)
    for group, gene in zip(found.groups, _node_names(found.genes, found.entrez, names, as_written=False), strict=True):
        if gene:
            sets[group].add(gene)
    if not sets:
        raise InputError(f"{path} holds no gene sets in the format {format}; check the file and its format.")
    return {group: sorted(genes) for group, genes in sets.items()}


def read_gene_list(path: PathLike, names: GeneNames) -> list[str]:
    """Distinct genes in file order, from a table's gene column or else from its first."""
    table = TableFile.open(path)
    position, entrez = table.find(*GENE_COLUMNS), table.find(*ENTREZ_COLUMNS)
    if position is None:
        position = 0
        titled = len(table.header) > 1 and table.preview and names.resolve(table.header[:1])[0] is None
        table = table if titled else table.without_header()
    columns = [column.to_pylist() for column in table.text([position] if entrez is None else [position, entrez])]
    if not any(table.header) and len(table.preview) == 1:  # all on one line
        columns = table.preview
    elif not any(table.header) and _is_gene_grid(table, names):
        columns = [[cell for row in zip(*(c.to_pylist() for c in table.text()), strict=True) for cell in row]]
    found = _node_names(columns[0], None if entrez is None else columns[1], names, as_written=False)
    if dates := [cell for cell, gene in zip(columns[0], found, strict=True) if not gene and is_date(tidy(cell))]:
        raise InputError(f"{path} has gene names that a spreadsheet turned into dates ({few(dates)}); restore them.")
    if not any(found):
        raise InputError(f"{path} lists no genes; give one gene on each line.")
    return [gene for gene in dict.fromkeys(found) if gene]


def _is_gene_grid(table: TableFile, names: GeneNames) -> bool:
    """Whether a list has several genes on each line, as when it is copied from a paper."""
    others = [tidy(cell) for row in table.preview for cell in row[1:] if cell]
    return 2 * len({name for name in others if names.known.get(name) == name}) > len(others)


def _network_format(path: PathLike) -> str:
    """A provider's table would pass for an edge list, and give edges between the wrong columns."""
    grouping = groups.group_format(path)
    if grouping and grouping != "memberships":
        return grouping
    table = TableFile.open(path)
    if networks.is_biogrid(table):
        return "biogrid"
    return grouping if grouping and groups.has_group_column(table) and not networks.is_edge_list(table) else "edges"


def _node_names(written: list[str], entrez: list[str] | None, names: GeneNames, as_written: bool) -> np.ndarray:
    """Approved symbols where there are any. Gaps and dates come out empty."""
    entries = list(zip(written, entrez or [""] * len(written), strict=True))
    distinct = list(dict.fromkeys(entries))
    symbols = np.full(len(distinct), None)
    if not names.is_empty:
        symbols = names.resolve([name for name, _ in distinct], [number for _, number in distinct])

    def own(name: str) -> str:
        # Monarch's genes come as SYMBOL|HGNC:id, and go by the symbol where the id is unknown.
        name = name.partition("|HGNC:")[0]
        name = name if as_written and names.is_empty else tidy(name)
        return "" if name in MISSING_NUMBER or is_date(tidy(name)) else name

    lookup = {entry: symbol or own(entry[0]) for entry, symbol in zip(distinct, symbols, strict=True)}
    return np.array([lookup[entry] for entry in entries], object)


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
    named = [_node_names(pairs.nodes, pairs.entrez, names, as_written=True) for pairs in files]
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
    files = [_GROUP_READERS[format](path) for path in paths]
    if format == "lines":  # line numbers mean nothing across files
        files = [
            found._replace(groups=[f"{g} of {p}" for g in found.groups]) for found, p in zip(files, paths, strict=True)
        ]
    genes, members = _positions(np.concatenate([_node_names(f.genes, f.entrez, names, as_written=True) for f in files]))
    owners, titles = pd.factorize(np.array([group for found in files for group in found.groups], object))
    named = members >= 0
    incidence = sparse.csr_array((named[named], (owners[named], members[named])), shape=(len(titles), len(genes)))
    sizes = np.diff(incidence.indptr).astype(np.int64)
    if sizes.max(initial=0) > MAX_GROUP_SIZE:
        raise InputError(
            f"{paths[0]}: the group {titles[sizes.argmax()]!r} has {sizes.max():,} genes, over the limit of "
            f"{MAX_GROUP_SIZE:,} for joining every pair; remove it."
        )
    first, second = sparse.triu(incidence.T @ incidence, k=1).coords
    network = Network.from_positions(genes, first, second)
    pair_count = int((sizes * (sizes - 1) // 2).sum())
    return network, [
        _naming_step((gene for found in files for gene in found.genes), genes, names),
        Step(
            "distinct edges", "edges", pair_count, network.edge_count, f"pairs that share one of {len(titles)} groups"
        ),
    ]
