"""From source files to gene sets."""

from collections import defaultdict

from oncoprior.errors import InputError
from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.naming import node_names
from oncoprior.sources import groups
from oncoprior.sources.gene_names import GeneNames
from oncoprior.storage import PathLike


def read_gene_sets(path: PathLike, names: GeneNames, format: str = "auto") -> GeneSets:
    if format == "auto":
        format = groups.group_format(path) or "lines"
    if format not in groups.READERS:
        raise InputError(f"There is no gene set format {format!r}; choose one of auto, {', '.join(groups.READERS)}.")
    found = groups.READERS[format](path)
    sets = defaultdict(set)
    for group, gene in zip(found.groups, node_names(found.genes, found.entrez, names, as_written=False), strict=True):
        if gene:
            sets[group].add(gene)
    if not sets:
        raise InputError(f"{path} holds no gene sets in the format {format}; check the file and its format.")
    return {group: sorted(genes) for group, genes in sets.items()}
