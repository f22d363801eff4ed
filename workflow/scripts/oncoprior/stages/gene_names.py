"""The table of gene names that every other source is harmonised with."""

from oncoprior.sources.gene_names import GeneNames


def read_gene_names(source: str, target: str) -> None:
    GeneNames.read(source).save(target)


def load_names(path: str | None) -> GeneNames:
    return GeneNames.load(path) if path else GeneNames.empty()
