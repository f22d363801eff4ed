"""Which cells of a gene table are labels, and which are measurements."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from oncoprior.cohort.gene_axis import count_genes, is_summary
from oncoprior.cohort.samples import ID_COLUMNS
from oncoprior.errors import InputError
from oncoprior.sources.cells import few, is_missing, key, looks_numeric
from oncoprior.sources.gene_columns import GENE_COLUMNS
from oncoprior.sources.gene_names import GeneNames
from oncoprior.sources.matrix import Labels, not_a_number, read_numbers, word_columns
from oncoprior.sources.table_file import TableFile

# Annotations that hold numbers or nothing, and would otherwise pass for samples.
_ANNOTATIONS = (
    *("length", "gene_length", "effective_length", "width", "start", "end", "start_position", "end_position"),
    *("chr", "chrom", "chromosome", "chromosome_name", "seqnames", "strand", "locus_id", "cytoband", "gc_content"),
    *("description", "name", "id_ref", "probe_id", "notes", "comment", "index", "Unnamed: 0"),
)
LABEL_KEYS = {key(name) for name in (*GENE_COLUMNS, *ID_COLUMNS, *_ANNOTATIONS)}
# GDC, RSEM and Salmon give one sample in several units. The first that a file has is used.
_UNITS = ("unstranded", "tpm", "fpkm", "expectedcount", "numreads", "strandedfirst", "strandedsecond")
_UNITS_PATTERN = re.compile("|".join([*_UNITS, r"\w+unstranded"]))


class Cells(NamedTuple):
    table: TableFile
    labels: Labels
    header: list[str]  # of the columns in `values`
    values: np.ndarray
    passed_over: list[str]  # other units of a single sample


def read_cells(table: TableFile, names: GeneNames, wanted: str | Sequence[str] | None = None) -> Cells:
    table = _with_header(table, names)
    if not table.preview:
        raise InputError(f"{table.path} has a header but no rows; give a table of genes and samples.")
    is_label = word_columns(table) | [name in LABEL_KEYS for name in table.keys]
    # The first column names the rows even if it holds numbers, unless another can.
    leading = next(p for p, name in enumerate(table.header) if name or any(row[p] for row in table.preview))
    is_label[leading] |= not is_label.any() or not table.header[leading]
    numbers, passed_over = np.flatnonzero(~is_label).tolist(), []
    titles = dict(enumerate(table.header)) if wanted is None else table.matching(wanted)
    numbers = [position for position in numbers if position in titles]
    header = [titles[position] for position in numbers]
    if not numbers:
        raise InputError(
            f"{table.path} has no column of numbers (its columns are {few(table.header)}); "
            "give a table of genes and samples, or set kind to features."
        )
    labels, values = read_numbers(table, np.flatnonzero(is_label).tolist(), numbers)
    _refuse_stray_words(table, {p: cells for p, cells in labels.items() if p in titles}, numbers[0])
    if (unit := table.find(*_UNITS)) in numbers and all(_UNITS_PATTERN.fullmatch(key(name)) for name in header):
        passed_over = [name for name in header if name != table.header[unit]]
        values, header = values[:, [numbers.index(unit)]], [table.path.name.split(".")[0]]

    # Blank rows, comments and spare columns have neither a name nor values.
    rows = ~np.isnan(np.fmax.reduce(values, axis=1))
    if not rows.any():
        raise InputError(f"{table.path} has no values; give a table of genes and samples.")
    rows |= np.any([[label[:1] not in "#" for label in column] for column in labels.values()], axis=0)
    columns = np.array([bool(name) or not np.isnan(values[:, p]).all() for p, name in enumerate(header)])
    if not (rows.all() and columns.all()):
        values, header = values[np.ix_(rows, columns)], list(np.array(header, object)[columns])
        labels = {position: list(np.array(column, object)[rows]) for position, column in labels.items()}
    labels = {position: column for position, column in labels.items() if any(column)}
    if not labels or _are_measurements(list(labels.values())):
        raise InputError(f"{table.path} has no names for its rows; put genes or samples in the first column.")
    return Cells(table, labels, header, values, passed_over)


def _refuse_stray_words(table: TableFile, labels: Labels, first_number: int) -> None:
    """A sample whose first cells are words would otherwise be dropped as an annotation."""
    for position, column in labels.items():
        if position > first_number and table.keys[position] not in LABEL_KEYS:
            cells = pa.array(column, pa.string())
            numeric = looks_numeric(cells)
            words = np.flatnonzero(~numeric & ~is_missing(cells))
            if 0 < len(words) < numeric.sum():
                raise not_a_number(table, column[words[0]], next(iter(labels.values()))[words[0]], position)


def _are_measurements(columns: list[list[str]]) -> bool:
    top = [label for column in columns for label in column[:100]]
    return 2 * sum(bool(re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", label)) for label in top) > len(top)


def _with_header(table: TableFile, names: GeneNames) -> TableFile:
    """HTSeq and STAR write one sample with no header. Anything else that lacks one is refused."""
    first, *others = table.header
    if not others or key(first) in LABEL_KEYS or not all(re.fullmatch(r"-?\d+([.,]\d+)?", cell) for cell in others):
        return table
    if is_summary(first) and len(others) == 3:
        return replace(table.without_header(), header=["gene", "unstranded", "stranded_first", "stranded_second"])
    if not count_genes([first], names) and all(cell.removesuffix(".0").isdigit() for cell in others):
        return table  # numbered samples, or Entrez ids
    if len(others) == 1:
        return replace(table.without_header(), header=["gene", table.path.name.split(".")[0]])
    raise InputError(f"{table.path} starts with values ({few(table.header)}); add a header row that names the columns.")
