"""Knowledge bases and gene set libraries."""

from collections.abc import Sequence
from typing import Any

from oncoprior.audit import Step
from oncoprior.knowledge.build import read_network
from oncoprior.knowledge.columns import expand_to_columns
from oncoprior.knowledge.gene_sets import save_sets
from oncoprior.knowledge.libraries import read_gene_sets
from oncoprior.knowledge.network import Network
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_details


def prepare_network(sources: list[str], options: dict[str, Any], target: str, gene_names: str | None = None) -> None:
    network, steps = read_network(sources, names=load_names(gene_names), **options)
    network.save(target, steps=steps)


def cover(network: Network, columns: Sequence[str]) -> tuple[Network, list[Step]]:
    """The network on a table's columns, and how much of each is left."""
    shared = expand_to_columns(network, columns)
    return shared, [
        Step("network coverage", "genes", len(columns), len(shared.genes), "columns that the network has"),
        Step("network coverage", "edges", network.edge_count, shared.edge_count, "edges between those columns"),
    ]


def intersect_network(network: str, table: str, target: str) -> None:
    shared, steps = cover(Network.load(network), read_details(table)["features"])
    shared.save(target, steps=steps)


def prepare_library(source: str, target: str, gene_names: str | None = None) -> None:
    save_sets(read_gene_sets(source, load_names(gene_names)), target)
