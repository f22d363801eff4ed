"""NanoString nCounter: one lane's RCC file, and the tables of many lanes that nSolver exports."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from oncoprior.audit import Step
from oncoprior.errors import InputError
from oncoprior.sources.annotations import NOT_SAMPLE, named
from oncoprior.sources.cells import few, fold, key
from oncoprior.sources.formats.base import Format, Measurements, Request, Source
from oncoprior.sources.formats.cells import find_section, pick, read_rows, split_line
from oncoprior.sources.formats.gather import side_by_side
from oncoprior.sources.formats.sample_names import sample_names
from oncoprior.sources.gene_names import tidy
from oncoprior.sources.layout import Rows
from oncoprior.sources.matrix import word_columns
from oncoprior.sources.text import open_lines

_CLASSES = ("codeclass", "classname")
_NAMES = ("name", "probename", "genename")
# nSolver's notes on each probe, which may be numbers or empty.
_ABOUT = re.compile(
    r"accession.*|annotation|nsprobeid|analytetype|targetsequence|speciesname|comments?|positiveflag|cv|stddev.*"
    r"|(avg|min|max|median)count|samples(above|below)threshold"
)
_GENE_CLASS = re.compile(r"endogenous\d?|housekeeping|control|invariant")
_CONTROL_CLASS = re.compile(r"(positive|negative)\d?|ligation|spikein|purification|binding|reserved|")


def _is_header(row: list[str]) -> bool:
    titles = {key(cell) for cell in row[:30]}
    return not titles.isdisjoint(_CLASSES) and not titles.isdisjoint(_NAMES)


def is_export(source: Source) -> bool:
    return any("class" in line[:500].lower() and _is_header(split_line(line[:500])) for line in source.lines)


def read_export(source: Source, request: Request) -> Measurements:
    table, above, _ = find_section(source.path, _is_header, "row of titles")
    classes, names = table.require(*_CLASSES), table.require(*_NAMES)
    others = word_columns(table) | named(NOT_SAMPLE, table.header)
    numbers = [p for p, title in enumerate(table.keys) if p not in (classes, names) and not _ABOUT.fullmatch(title)]
    numbers = [p for p in numbers if not others[p] and any(row[p] for row in table.preview)]
    labels, values = read_rows(table, [classes, names], numbers)
    samples = _lanes([table.header, *above], numbers, source.path)
    # Rows that describe the lanes may also stand below the titles. They have no class, and so are no genes.
    return _genes(source.path, labels[classes], labels[names], values, samples, request.features or ())


def _lanes(rows: Rows, columns: list[int], path: Path) -> list[str]:
    """The samples' names: the titles, or else the row of sample ids, or else that of file names."""
    header, *above = rows
    titled = {key(next(filter(None, row))): row for row in above}
    choices = [header, *(titled[title] for title in ("sampleid", "samplename", "filename") if title in titled)]
    # A file's name has the date and the lane in it, so an id is better.
    for row in sorted(choices, key=lambda row: row[-1].upper().endswith(".RCC")):
        names = [row[position] if position < len(row) else "" for position in columns]
        if all(names) and len(set(names)) == len(names):
            return [re.sub(r"(?i)\.RCC$", "", name) for name in names]
    raise InputError(f"{path} does not tell its lanes apart; write each sample's name in the row of 'Code Class'.")


def read_lane(source: Source) -> Measurements:
    with open_lines(source.path) as lines:
        rows = [split_line(line) for line in lines]
    tags = [row[0] for row in rows]
    try:
        probes = [row for row in rows[tags.index("<Code_Summary>") + 2 : tags.index("</Code_Summary>")] if any(row)]
        values = np.array([[int(row[3])] for row in probes], np.float32)
    except (ValueError, IndexError) as error:
        raise InputError(f"{source.path} has no whole <Code_Summary> of counts; fetch the file again.") from error
    classes, names = [row[0] for row in probes], [row[1] for row in probes]
    return _genes(source.path, classes, names, values, sample_names([source.path]))


def _genes(
    path: Path,
    classes: list[str],
    names: list[str],
    values: np.ndarray,
    samples: list[str],
    trained: Sequence[str] = (),
) -> Measurements:
    """Spike-ins are added in fixed amounts, so they would distort the correction for how much RNA a lane had."""
    keys = [key(fold(kind)) for kind in classes]
    kept = np.array([bool(_GENE_CLASS.fullmatch(kind)) for kind in keys])
    if unknown := [classes[row] for row in np.flatnonzero(~kept) if not _CONTROL_CLASS.fullmatch(keys[row])]:
        raise InputError(
            f"{path} has probes of the class {unknown[0]!r}, which is neither Endogenous nor a control's; remove their "
            "rows, or export a table of genes and samples from nSolver."
        )
    # A saved model that has controls among its columns had them in its library sizes too.
    kept |= np.isin([tidy(name) for name in names], [tidy(name) for name in trained])
    reason = (
        "of genes" if kept.all() else f"of genes, and not of the classes {few(sorted(set(pick(classes, ~kept))), 6)}"
    )
    step = Step("control probes", "probes", len(kept), int(kept.sum()), reason)
    # nSolver also exports normalised and logged values.
    scale = "auto" if (values[kept] % 1 > 0).any() else "counts"
    return Measurements(path, values[kept], samples, pick(names, kept), scale=scale, steps=[step])


_KINDS = ("expression", "protein")
FORMATS = [
    Format(
        "a NanoString RCC file",
        lambda source: source.starts("<Code_Summary>", "<Sample_Attributes>"),
        lambda source, _: read_lane(source),
        kinds=_KINDS,
        gather=lambda folder, files, _: side_by_side(folder, files, read_lane),
    ),
    Format("a table of NanoString counts", is_export, read_export, kinds=_KINDS),
]
