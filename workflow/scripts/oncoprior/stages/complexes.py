"""The complexes among a table's genes: found in a network, or ready-made."""

from typing import Any

import pandas as pd

from oncoprior.complexes.cluster import find_complexes
from oncoprior.errors import InputError, no_shared_gene
from oncoprior.knowledge.gene_sets import restrict_sets, save_sets
from oncoprior.knowledge.libraries import read_gene_sets
from oncoprior.knowledge.network import Network
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_details, write_tsv


def prepare_complexes(
    table: str,
    options: dict[str, Any],
    target: str,
    listing: str,
    network: str | None = None,
    source: str | None = None,
    gene_names: str | None = None,
) -> None:
    pool = columns = read_details(table)["features"]
    if source:
        column_of = {column.upper(): column for column in columns}
        written = read_gene_sets(source, load_names(gene_names))
        respelled = {name: [column_of.get(gene.upper(), gene) for gene in genes] for name, genes in written.items()}
        sets = restrict_sets(respelled, columns)
        if not sets:
            raise no_shared_gene(source)
    else:
        graph = Network.load(str(network))
        pool, sets = graph.genes.tolist(), find_complexes(graph, options["method"], True, **options.get("settings", {}))
        if not sets:
            raise InputError(
                f"{options['method']} found no complex among the table's genes in network {options['network']!r}; "
                "use a denser network or another method."
            )
    save_sets(sets, target, pool=pool, table_genes=len(columns))
    rows = [(name, len(genes), " ".join(genes)) for name, genes in sets.items()]
    write_tsv(pd.DataFrame(rows, columns=["complex", "size", "genes"]), listing)
