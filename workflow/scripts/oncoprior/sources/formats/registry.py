"""Every provider's format, and the way in for a file or folder that may be one."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from oncoprior.errors import InputError, OtherPlatform
from oncoprior.sources.cells import looks_numeric
from oncoprior.sources.formats import (
    cbioportal,
    feature_counts,
    gct,
    gdc,
    geo,
    maf,
    maxquant,
    nanostring,
    quantifiers,
)
from oncoprior.sources.formats.base import Format, Measurements, Request, Source, note
from oncoprior.sources.formats.folder import read_folder, sample_files
from oncoprior.sources.formats.refused import refuse_by_columns, refuse_by_signature
from oncoprior.sources.table_file import TableFile
from oncoprior.storage import PathLike

# The first whose signature fits is used. Those that need not open as a plain table come first.
FORMATS: list[Format] = [
    geo.FORMAT,
    gct.FORMAT,
    gct.CLASSES,
    *nanostring.FORMATS,
    maf.FORMAT,
    *gdc.FORMATS,
    *quantifiers.FORMATS,
    feature_counts.FORMAT,
    maxquant.FORMAT,
    *cbioportal.FORMATS,
]


def recognise(source: Source) -> Format | None:
    """The file's format, or None for a plain table. A file that is known to be no table is refused."""
    refuse_by_signature(source.path)
    found = next((found for found in FORMATS if found.recognise(source)), None)
    if found is None:
        refuse_by_columns(source)
    return found


def format_kind(path: PathLike) -> str | None:
    """The kind of table that the format of a file or folder usually holds, or None where it does not say."""
    path = Path(path)
    found = sample_files(path, recognise, None)[0] if path.is_dir() else recognise(Source(path))
    return found.kinds[0] if found and found.kinds else None


def open_table(path: PathLike, kind: str | None, request: Request) -> tuple[TableFile | Measurements, str | None]:
    """A format's measurements or else the plain table, and `kind` or else the kind that the format holds."""
    source = Source(Path(path))
    if source.path.is_dir():
        gathered, files, steps = sample_files(source.path, recognise, kind)
        kind = _kind(files[0].path, gathered, kind)
        measured = read_folder(source.path, gathered, files, request)
        measured.steps[:0] = steps
        return measured, kind
    found = recognise(source)
    if found is None or (found.read is None and _has_measurements(source)):
        return source.table, kind
    if found.read is None:
        raise InputError(
            f"{path} is {found.name}, with no genes; give a table of genes, or in a study set kind to features or "
            "give it as the samples."
        )
    kind = _kind(source.path, found, kind)
    measured = found.read(source, request)
    if request.probes and all(step.step != "probes" for step in measured.steps):
        raise OtherPlatform(f"{path} is {found.name}, which names its own genes; leave out probes.")
    measured.steps.insert(0, note(f"{source.path.name} is {found.name}"))
    return measured, kind


def _has_measurements(source: Source) -> bool:
    """Whether a provider's sheet is mostly numbers, as it is once genes have been joined to it."""
    cells = [cell for row in source.table.preview[:5] for cell in row]
    return len(source.table.header) > 20 and bool(looks_numeric(pa.array(cells, pa.string())).mean() > 0.6)


def _kind(path: Path, found: Format, kind: str | None) -> str | None:
    if found.kinds and kind not in (None, *found.kinds):
        raise InputError(
            f"{path} is {found.name}, which cannot be of the kind {kind}; give a file of that kind, or "
            f"in a study set kind to {found.kinds[0]}."
        )
    return kind or next(iter(found.kinds), None)


def open_sheet(path: PathLike) -> TableFile:
    """A format's sample sheet, or else the plain table."""
    source = Source(Path(path))
    found = recognise(source)
    if found is None:
        return source.table
    if found.sheet is None:
        kind = f" of the kind {found.kinds[0]}" if found.kinds else ""
        raise InputError(f"{path} is {found.name}, not a sheet with a row for each sample; give it as a table{kind}.")
    sheet = found.sheet(source)
    return replace(sheet, steps=(note(f"{source.path.name} is {found.name}"), *sheet.steps))
