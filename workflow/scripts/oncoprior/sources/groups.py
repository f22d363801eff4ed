"""Files that put genes in groups: GMT, complexes, Reactome, Monarch and membership tables."""

import re
from pathlib import Path
from typing import NamedTuple

from oncoprior.errors import InputError
from oncoprior.sources.cells import MISSING, few, fold, key
from oncoprior.sources.gene_columns import ENTREZ_COLUMNS, GENE_COLUMNS, OTHER_ID_COLUMNS, SYMBOL_COLUMNS
from oncoprior.sources.layout import is_comment, split_lines
from oncoprior.sources.table_file import TableFile
from oncoprior.sources.text import magic, open_lines, reading
from oncoprior.storage import PathLike

_MEMBER_LISTS = ("gene_symbols", "members", "genes", "subunits")
_MONARCH_COLUMNS = ("subject", "subject_label", "object", "negated")
_GROUP_TITLE = re.compile("group|set|pathway|term|disease|mondo|complex|module|cluster|gsname")


class Memberships(NamedTuple):
    """One entry for each gene in each group."""

    groups: list[str]
    genes: list[str]
    entrez: list[str] | None = None


def group_format(path: PathLike) -> str | None:
    """gmt, reactome, monarch or memberships, where the file's name or top shows it."""
    if ".gmt" in Path(path).name.lower():
        return "gmt"
    if magic(path).startswith(b"PAR1"):
        return "memberships" if TableFile.open(path).find(*GENE_COLUMNS, *_MEMBER_LISTS) is not None else None
    rows = _ragged_rows(path, limit=200)
    if 2 * sum(len(row) > 5 and row[1].startswith("R-") and "://" in row[2] for row in rows) > len(rows):
        return "reactome"
    if any(set(map(key, _MONARCH_COLUMNS)) <= set(map(key, row)) for row in rows[:5]):
        return "monarch"
    titles = {key(name) for name in (*GENE_COLUMNS, *_MEMBER_LISTS)}
    if any(len(row) > 1 and titles.intersection(map(key, row)) for row in rows[:5]):
        return "memberships"
    # The second field of a GMT line is empty, a link, an accession or a phrase, where a complex has a gene.
    described = sum(
        len(row) > 2 and bool(re.search(r"^$|^na$|[ :/]|^R-[A-Z]{3}-", row[1], re.IGNORECASE)) for row in rows
    )
    return "gmt" if 2 * described > len(rows) else None


def has_group_column(table: TableFile) -> bool:
    """Beside a gene's own columns. After two other columns, it more likely annotates their edge."""
    titles = [title for title in table.keys if title and title not in map(key, GENE_COLUMNS)]
    return any(_GROUP_TITLE.fullmatch(re.sub("(id|name|ac)$", "", title)) for title in titles[:1])


def read_gmt(path: PathLike) -> Memberships:
    found = Memberships([], [])
    for name, *fields in _ragged_rows(path, words=False):
        # Enrichr writes some members with a weight, as GENE,1.0.
        genes = [field.partition(",")[0] for field in fields[1:] if field]
        found.groups.extend([name] * len(genes))
        found.genes.extend(genes)
    return found


def read_lines(path: PathLike) -> Memberships:
    """One complex a line, named by its place in the file."""
    members = [(f"complex_{n}", gene) for n, row in enumerate(_ragged_rows(path), 1) for gene in row if gene]
    return Memberships([group for group, _ in members], [gene for _, gene in members])


def read_memberships(path: PathLike) -> Memberships:
    """A gene column and a group column. A cell may list several genes, as in the Complex Portal's table."""
    table = TableFile.open(path)
    gene, entrez = table.find(*SYMBOL_COLUMNS, *_MEMBER_LISTS, *OTHER_ID_COLUMNS), table.find(*ENTREZ_COLUMNS)
    gene = entrez if gene is None else gene
    others = [
        p for p, name in enumerate(table.header) if name and key(name) not in map(key, GENE_COLUMNS) and p != gene
    ]
    if gene is None or not others:
        raise InputError(f"{path} has the columns {few(table.header, 5)}; name one 'gene' and one 'group'.")
    group = next((p for p in others if _GROUP_TITLE.search(key(table.header[p]))), others[0])
    positions = {"group": group, "gene": gene, "entrez": entrez, "title": table.find("name")}
    rows = table.frame(positions)
    rows = rows[~rows["group"].isin(MISSING)]
    rows["group"] = rows["group"].groupby(rows["group"].map(fold)).transform("first")
    if "title" in rows and positions["title"] != group and key(table.header[gene]) in map(key, _MEMBER_LISTS):
        rows["group"] = rows["title"] + " (" + rows["group"] + ")"
    if entrez is None:
        rows = rows.assign(gene=rows["gene"].str.split(r"\s*[;,]\s*", regex=True)).explode("gene")
    return Memberships(
        rows["group"].tolist(), rows["gene"].tolist(), None if entrez is None else rows["entrez"].tolist()
    )


def read_reactome(path: PathLike) -> Memberships:
    table = TableFile.open(path, quoted=False).without_header()
    if len(table.header) < 6:
        raise InputError(f"{path} does not have the six columns of NCBI2Reactome.txt; check the file and its format.")
    rows = table.frame({"entrez": 0, "pathway": 1, "species": 5})
    rows = rows[(rows["species"] == "Homo sapiens") & rows["entrez"].str.isdigit()]
    return Memberships(rows["pathway"].tolist(), rows["entrez"].tolist())


def read_monarch(path: PathLike) -> Memberships:
    table = TableFile.open(path)
    rows = table.frame({name: table.require(name) for name in _MONARCH_COLUMNS})
    wanted = rows["subject"].str.startswith("HGNC:") & rows["object"].str.startswith("MONDO:")
    rows = rows[wanted & (rows["negated"].str.lower() != "true")]
    return Memberships(rows["object"].tolist(), (rows["subject_label"] + "|" + rows["subject"]).tolist())


READERS = {
    "gmt": read_gmt,
    "lines": read_lines,
    "memberships": read_memberships,
    "reactome": read_reactome,
    "monarch": read_monarch,
}


def _ragged_rows(path: PathLike, limit: int | None = None, words: bool = True) -> list[list[str]]:
    """Rows of any length. With `words`, spaces separate cells in a file that has no other separator."""
    lines = []
    with open_lines(path) as text:
        for line in text:
            if line.strip() and not is_comment(line) and not line.startswith("sep="):
                lines.append(line)
            if len(lines) == limit:
                break
    separator = next((mark for mark in "\t;," if 2 * sum(mark in line for line in lines) >= len(lines)), None)
    if separator is None:
        return [line.split() if words else line.strip().split("\t") for line in lines]
    with reading(path):
        # Line by line, so that a stray quote cannot swallow genes or sets.
        rows = (split_lines([line], separator, quoted=line.count('"') % 2 == 0)[0][0] for line in lines)
        return [row for row in rows if any(row)]
