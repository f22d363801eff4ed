"""A table in no provider's format as genes x samples: its cells are read, turned, and rid of what is no measurement."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from oncoprior.audit import Step
from oncoprior.cohort.barcodes import is_barcode
from oncoprior.cohort.gene_axis import (
    Column,
    choose_ids,
    count_genes,
    count_probes,
    find_fields,
    gene_columns,
    in_model,
)
from oncoprior.cohort.reading import ReadOptions
from oncoprior.cohort.samples import ID_COLUMNS, match_samples
from oncoprior.errors import InputError
from oncoprior.sources.annotations import NOT_SAMPLE, UNIT, named, not_samples
from oncoprior.sources.cells import MISSING_NUMBER, few, is_missing, key, looks_numeric
from oncoprior.sources.formats.base import Measurements
from oncoprior.sources.formats.rows import map_probes
from oncoprior.sources.gene_columns import GENE_COLUMNS
from oncoprior.sources.matrix import Word, compact, not_a_number, read_numbers, word_columns
from oncoprior.sources.table_file import TableFile

_SAMPLE_KEYS = set(map(key, ID_COLUMNS))
_LABEL_KEYS = {*_SAMPLE_KEYS, *map(key, (*GENE_COLUMNS, "name", "id_ref", "probe_id", "index", "Unnamed: 0"))}


class Cells(NamedTuple):
    """As they lie in the file."""

    labels: list[Column]  # of the rows
    titles: list[str]  # of the columns of numbers
    cut: list[str]  # the same, without a glob's fixed part
    values: np.ndarray
    words: list[Word]  # among the numbers


def read_plain(table: TableFile, options: ReadOptions) -> tuple[Measurements, dict[str, str]]:
    """The measurements, and the choices by which a saved model must read other files."""
    table, known = _with_header(table, options), options.samples or []
    wanted = options.columns or _trained_columns(table, options)
    cells = _read_cells(table, wanted, options)
    whose = _long_samples(cells.labels, options)
    orientation = "genes_in_rows" if whose else _orientation(cells, options, table)
    if in_rows := orientation == "genes_in_rows":
        genes, steps = choose_ids([column for column in cells.labels if column is not whose], options, table.path)
        values, candidates = cells.values, [cells.titles, cells.cut]
        if not whose and options.ids == "auto":
            _refuse_repeats(genes.written, cells.labels, table)
    else:
        genes, steps = choose_ids([Column("", cells.cut)], options, table.path)
        values = cells.values.T
        candidates = [column.cells for column in sorted(cells.labels, key=lambda c: key(c.title) not in _SAMPLE_KEYS)]
    samples = max(candidates, key=lambda ids: (len(match_samples(ids, known)), len(set(ids))))

    words = [(word.row, word.column) if in_rows else (word.column, word.row) for word in cells.words]
    fields, doubtful = find_fields(genes.written, values, [gene for gene, _ in words], options, table.path)
    notes = not_samples(samples) & ~pd.Index(samples).isin(known)
    notes |= (np.array(samples) == "") & np.isnan(np.fmax.reduce(values, axis=0))
    for word, (gene, sample) in zip(cells.words, words, strict=True):
        if not fields[gene] and not notes[sample]:
            raise not_a_number(table, word.cell, cells.labels[0].cells[word.row], cells.titles[word.column])
    unused = [c.title for c in cells.labels if c is not whose and all(c.cells is not u for u in (*genes, samples))]
    rows, columns = [(genes.written, fields, "genes"), (samples, notes, "samples")][:: 1 if in_rows else -1]
    steps += _left_out("annotation rows", *rows, []) + _left_out("annotation columns", *columns, unused)
    kept, samples = np.flatnonzero(~fields), np.array(samples, object)[~notes].tolist()
    genes, values = genes.take(kept), compact(compact(values, kept).T, np.flatnonzero(~notes)).T

    _refuse_several_measures(samples, whose, table)
    if whose:
        first, samples, values = _widen(genes.written, np.array(whose.cells, object)[kept], values[:, 0])
        genes = genes.take(first)
        steps.append(Step("long table", "samples", len(samples), len(samples), f"named in the column {whose.title!r}"))
    elif len(samples) == 1 and re.fullmatch(f"{UNIT}|values?|expression|copy_number", samples[0]):
        samples = [table.path.name.split(".")[0]]
    chosen = {"orientation": orientation, "not genes": "; ".join(doubtful)}
    # Columns that were chosen as samples say nothing about another file's.
    if wanted and (whose or not in_rows or re.search(UNIT, str(wanted))):
        chosen["columns"] = wanted if isinstance(wanted, str) else "; ".join(wanted)
    measured = Measurements(table.path, values, samples, *genes, steps=steps)
    measured = map_probes(measured, options.platform) if options.platform else measured
    return measured, {key: value for key, value in chosen.items() if value}


def _with_header(table: TableFile, options: ReadOptions) -> TableFile:
    """One sample needs no header, as HTSeq writes none. Anything else that lacks one is refused."""
    first, *others = table.header
    if not others or key(first) in _LABEL_KEYS or not all(re.fullmatch(r"-?\d+([.,]\d+)?", cell) for cell in others):
        return table
    if not count_genes([first], options.names) and all(cell.removesuffix(".0").isdigit() for cell in others):
        return table  # numbered samples, or Entrez ids
    if len(others) == 1:
        return replace(table.without_header(), header=["gene", "value"])
    raise InputError(f"{table.path} starts with values ({few(table.header)}); add a header row that names the columns.")


def _trained_columns(table: TableFile, options: ReadOptions) -> list[str] | str | None:
    """A saved model's choice of columns, unless this file has none of them."""
    if "; " in (wanted := options.trained.get("columns", "")):
        return [name for name in wanted.split("; ") if table.find(name) is not None]
    return wanted if wanted and table.matching(wanted, required=False) else None


def _read_cells(table: TableFile, wanted: Sequence[str] | None, options: ReadOptions) -> Cells:
    if not table.preview:
        raise InputError(f"{table.path} has a header but no rows; give a table of genes and samples.")
    titled = np.isin(table.keys, list(_LABEL_KEYS))
    is_label = word_columns(table) | titled
    # The first column names the rows even if it holds numbers, unless another can.
    leading = next(p for p, name in enumerate(table.header) if name or any(row[p] for row in table.preview))
    varied = (2 * len({row[p] for row in table.preview}) > len(table.preview) for p in np.flatnonzero(is_label))
    is_label[leading] |= bool(options.platform) or not table.header[leading] or not (titled.any() or any(varied))
    cut = table.matching(wanted) if wanted else dict(enumerate(table.header))
    if not (numbers := [position for position in cut if not is_label[position]]):
        raise InputError(
            f"{table.path} has no column of numbers (its columns are {few(cut.values())}); "
            "give a table of genes and samples, or in a study set kind to features."
        )
    words: list[Word] = []
    text, values = read_numbers(table, np.flatnonzero(is_label).tolist(), numbers, words)
    labels = [Column(table.header[position], cells) for position, cells in text.items() if any(cells)]
    top = [label for column in labels for label in column.cells[:100]]
    if 2 * named(r"^-?\d+[.,]\d*[1-9]\d*$", top).sum() >= len(top):
        raise InputError(f"{table.path} has no names for its rows; put genes or samples in the first column.")
    # A gene or a sample whose first cells are words would otherwise pass for an annotation.
    for position in (p for p in text if p in cut and p != leading and not titled[p]):
        title, cells = cut[position], pa.array(text[position], pa.string())
        numeric = looks_numeric(cells)
        strays = np.flatnonzero(~numeric & ~is_missing(cells))
        if len(strays) and options.names.known.get(title) == title and title not in options.fields:
            raise InputError(
                f"{table.path}: {text[position][strays[0]][:40]!r} in the column of gene {title!r} is not a number; "
                "leave the cell empty if the value is missing."
            )
        if 0 < len(strays) < numeric.sum() and position > numbers[0] and not named(NOT_SAMPLE, [title])[0]:
            raise not_a_number(table, text[position][strays[0]], labels[0].cells[strays[0]], title)
    return Cells(labels, [table.header[p] for p in numbers], [cut[p] for p in numbers], values, words)


def _long_samples(labels: list[Column], options: ReadOptions) -> Column | None:
    """The column that says whose each value is, in a table with a row for each gene in each sample."""
    if len(labels) < 2 or options.orientation == "samples_in_rows" or not (genes := gene_columns(labels, options)):
        return None
    size, distinct = len(genes[0].cells), len(set(genes[0].cells))
    for column in sorted(labels, key=lambda column: key(column.title) not in _SAMPLE_KEYS):
        if 2 * (count := len(set(column.cells))) <= size and column not in genes:
            pairs = len(set(zip(genes[0].cells, column.cells, strict=True)))
            # Without a title, nearly every row must be a new pair, and most genes must come with most samples.
            if key(column.title) in _SAMPLE_KEYS or (count > 1 and pairs >= 0.8 * max(size, count * distinct)):
                return column
    return None


def _widen(genes: list[str], whose: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, list[str], np.ndarray]:
    """Each gene's first row, the samples, and genes x samples. A gene that a sample has twice gets two rows."""
    pairs = pd.DataFrame({"gene": genes, "sample": whose})
    rows = pairs.groupby([pairs["gene"], pairs.groupby(["gene", "sample"]).cumcount()], sort=False).ngroup()
    columns, samples = pd.factorize(whose)
    wide = np.full((rows.max() + 1, len(samples)), np.nan, np.float32)
    wide[rows, columns] = values
    return np.unique(rows, return_index=True)[1], samples.tolist(), wide


def _orientation(cells: Cells, options: ReadOptions, table: TableFile) -> str:
    """Weigh the evidence, surest first."""
    if options.orientation != "auto":
        return options.orientation
    sides = [column.cells for column in cells.labels[:4]], [cells.cut]

    def genes(labels: list[str]) -> int:
        """Samples called C2 or F3 are gene symbols by accident."""
        count = max(count_genes(labels, options.names), int(in_model(labels, options).sum()))
        return count * (count > min(20, len(labels) / 3))

    # Each test says how much one side looks like genes, or with a minus like samples.
    tests: list[tuple[int, Callable[[list[str]], int]]] = [
        (-1, lambda labels: sum(map(is_barcode, labels))),
        (1, lambda labels: count_probes(labels, options)),
        (1, genes),
        (1, lambda labels: labels is not cells.cut and table.find(*GENE_COLUMNS) is not None),
        (-1, lambda labels: len(match_samples(labels, options.samples or []))),
        (1, lambda labels: count_genes(labels, options.names, numbers=True)),
        (1, len),
    ]
    for sign, test in tests:
        down, across = (max(map(test, side)) for side in sides)
        if max(down, across) > 2 * min(down, across):
            return "genes_in_rows" if sign * (down - across) > 0 else "samples_in_rows"
    raise InputError(
        f"{table.path}: cannot tell whether the genes are the rows ({few(sides[0][0])}) or the columns "
        f"({few(cells.cut)}); set orientation to genes_in_rows or samples_in_rows."
    )


def _refuse_repeats(genes: list[str], labels: list[Column], table: TableFile) -> None:
    """Genes are nearly all distinct, unless another column tells a gene's probes or transcripts apart."""
    genes = [gene for gene in genes if gene not in MISSING_NUMBER]
    if len(genes) > min(20 * len(set(genes)), 4 * max(len(set(column.cells)) for column in labels)):
        raise InputError(
            f"{table.path} has only {len(set(genes))} different names for {len(genes)} rows ({few(genes)}), which "
            "are not its genes; give a row for each gene, or title the samples' column of a long table 'sample'."
        )


def _refuse_several_measures(samples: list[str], whose: Column | None, table: TableFile) -> None:
    """Columns that give the same samples in several units are not more samples."""
    units = {found[1].lower(): found for sample in samples if (found := re.search(UNIT, sample))}
    # T01_TPM beside T01 or T01.bam.
    stems = {sample.partition(".")[0] for sample in samples if not re.search(UNIT, sample)}
    beside = [sample for sample in samples if re.search(UNIT, sample) and re.sub(UNIT, "", sample) in stems]
    if whose and len(samples) > 1:
        glob = next((title for title in samples if re.search(f"{UNIT}|value|expr", title)), samples[0])
    elif len(units) > 1 or beside:
        first = next(iter(units.values()))
        glob = "*" * bool(first.start()) + first[0] + "*" * (first.end() < len(first.string))
    else:
        return
    raise InputError(
        f"{table.path} has several measures of a sample ({few([u.string for u in units.values()] or samples)}); "
        f"set columns to the one to use, such as {glob!r}."
    )


def _left_out(step: str, names: list[str], dropped: np.ndarray, unit: str, others: list[str]) -> list[Step]:
    shown, kept = [*others, *filter(None, np.array(names, object)[dropped])], int((~dropped).sum())
    return [Step(step, unit, kept + len(shown), kept, "not used", examples=few(shown, 8))] if shown else []
