"""The Broad Institute's GCT matrix, in versions 1.2 and 1.3, and the CLS file that gives its columns' classes."""

import re
from dataclasses import replace

from oncoprior.errors import InputError
from oncoprior.sources.cells import few, key
from oncoprior.sources.formats.base import Format, Measurements, Request, Sheet, Source, note, sheet_of
from oncoprior.sources.formats.cells import Section, find_section, read_rows, split_line, without_padding
from oncoprior.sources.formats.files import matrices_beside
from oncoprior.sources.formats.rows import ENSEMBL_GENE, are_genes, identify, mostly
from oncoprior.sources.gene_columns import SYMBOL_COLUMNS
from oncoprior.sources.text import open_lines

_SYMBOL_KEYS = {key(title) for title in (*SYMBOL_COLUMNS, "pr_gene_symbol")}


def _words(line: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', line)


def _sizes(line: str) -> list[int]:
    words = [word.removesuffix(".0") for word in _words(line)]
    return [int(word) for word in words] if all(map(str.isdecimal, words)) else []


def recognise(source: Source) -> bool:
    top = source.lines
    return len(top) > 2 and _words(top[0]) in (["#1.2"], ["#1.3"]) and len(_sizes(top[1])) in (2, 4)


def _section(source: Source) -> tuple[Section, int, list[str]]:
    """The table, how many columns describe its rows, and its samples."""
    _, columns, row_fields, column_fields = [*_sizes(source.lines[1]), 1, 0][:4]

    def is_header(row: list[str]) -> bool:
        return any(row) and not row[0].startswith("#1.") and not _sizes(" ".join(row))

    section = find_section(source.path, is_header, "header row", column_fields)
    samples = without_padding(section.table.header[1 + row_fields :])
    if len(samples) != columns:
        raise _miscounted(source, columns, len(samples), "samples")
    return section, 1 + row_fields, samples


def _miscounted(source: Source, stated: int, found: int, what: str) -> InputError:
    return InputError(
        f"{source.path} states {stated:,} {what} in its second line, but has {found:,}; fetch it again if it is cut "
        "short, or change that line if you have edited the file."
    )


def read(source: Source, request: Request) -> Measurements:
    (table, _, _), first, samples = _section(source)
    labels, values = read_rows(table, range(first), range(first, first + len(samples)))
    if len(values) != (stated := _sizes(source.lines[1])[0]):
        raise _miscounted(source, stated, len(values), "rows")
    ids = labels.pop(0)
    measured = Measurements(source.path, values, samples, ids)
    if request.probes or request.ids != "auto":
        return identify(measured, request)
    # A description may be a sentence or "na", but is often the symbol.
    titled = [p for p in labels if table.keys[p] in _SYMBOL_KEYS]
    symbols = titled or [p for p in labels if not request.names.is_empty and are_genes(labels[p], request)]
    if symbols and mostly(ids, ENSEMBL_GENE):
        return replace(measured, symbol=labels[symbols[0]], ensembl=ids)
    if symbols and not are_genes(ids, request):
        measured.steps.append(note(f"genes are named by the column {table.header[symbols[0]]!r}"))
        return replace(measured, symbol=labels[symbols[0]])
    return identify(measured, request)


def sheet(source: Source) -> Sheet:
    (table, _, fields), first, samples = _section(source)
    if not fields:
        raise InputError(f"{source.path} says nothing of its samples; give its CLS file or a sheet as the samples.")
    columns = [(row[0], (row + [""] * len(samples))[first : first + len(samples)]) for row in fields]
    # Morpheus and cmapPy write these for a gap.
    columns = [(title, ["" if cell in ("na", "-666") else cell for cell in cells]) for title, cells in columns]
    return sheet_of(source.path, [("id", samples), *columns], separator=table.separator)


def recognise_classes(source: Source) -> bool:
    top = source.lines
    return len(top) > 2 and _sizes(top[0])[2:] == [1] and top[1].lstrip('"').startswith("#")


def classes(source: Source) -> Sheet:
    count, distinct, _ = _sizes(source.lines[0])
    with open_lines(source.path) as lines:
        _, names, *rest = [line for line in lines if _words(line)]
    titles, labels = _words(names.replace("#", " ", 1)), _words(" ".join(rest))
    if len(titles) != distinct:  # names with spaces, between tabs
        titles, labels = ([c for c in split_line(text) if c] for text in (names.replace("#", "", 1), rest[0]))
    order = list(dict.fromkeys(labels))
    if len(labels) != count or len(titles) != distinct or len(order) > distinct:
        raise InputError(f"{source.path} lacks the {count} labels of {distinct} classes that it states; mend line 1.")
    if not set(order) <= set(titles):
        # GSEA pairs labels with names in order of appearance, and GenePattern takes a number for a name's position.
        if all(map(str.isdecimal, order)) and order != sorted(order, key=int):
            raise InputError(
                f"{source.path} starts with class {order[0]}, which GSEA takes for {titles[0]!r} and GenePattern does "
                f"not; write the names ({few(titles)}) in place of the numbers in its third line."
            )
        labels = [titles[order.index(label)] for label in labels]
    matrices = [Source(path) for path in matrices_beside(source.path)]
    found = {tuple(_section(matrix)[2]): matrix.path.name for matrix in matrices if recognise(matrix)}
    if len(fitting := [samples for samples in found if len(samples) == count]) != 1:
        raise InputError(
            f"{source.path} is a CLS file, whose {count} labels belong to the columns of a GCT file; put that file "
            f"beside it as {source.path.name.partition('.')[0]}.gct."
        )
    step = note(f"its labels, in the column 'class', belong to the columns of {found[fitting[0]]} in their order")
    return sheet_of(source.path, [("id", fitting[0]), ("class", labels)], step)


FORMAT = Format("a GCT matrix", recognise, read, sheet)
CLASSES = Format("a CLS file of classes", recognise_classes, sheet=classes)
