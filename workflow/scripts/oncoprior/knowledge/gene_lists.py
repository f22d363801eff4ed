"""From source files to plain lists of genes."""

from oncoprior.errors import InputError
from oncoprior.knowledge.naming import node_names
from oncoprior.sources.cells import few
from oncoprior.sources.gene_columns import ENTREZ_COLUMNS, GENE_COLUMNS
from oncoprior.sources.gene_names import GeneNames, is_date, tidy
from oncoprior.sources.table_file import TableFile
from oncoprior.storage import PathLike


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
    found = node_names(columns[0], None if entrez is None else columns[1], names, as_written=False)
    if dates := [cell for cell, gene in zip(columns[0], found, strict=True) if not gene and is_date(tidy(cell))]:
        raise InputError(f"{path} has gene names that a spreadsheet turned into dates ({few(dates)}); restore them.")
    if not any(found):
        raise InputError(f"{path} lists no genes; give one gene on each line.")
    return [gene for gene in dict.fromkeys(found) if gene]


def _is_gene_grid(table: TableFile, names: GeneNames) -> bool:
    """Whether a list has several genes on each line, as when it is copied from a paper."""
    others = [tidy(cell) for row in table.preview for cell in row[1:] if cell]
    return 2 * len({name for name in others if names.known.get(name) == name}) > len(others)
