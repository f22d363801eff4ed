"""Every provider's format, and the way in for a file that may be one."""

from dataclasses import replace
from pathlib import Path

from oncoprior.errors import InputError
from oncoprior.sources.formats import maf
from oncoprior.sources.formats.base import Format, Measurements, Request, Source, note
from oncoprior.sources.table_file import TableFile
from oncoprior.storage import PathLike

# The first whose signature fits is used.
FORMATS: list[Format] = [maf.FORMAT]


def recognise(source: Source) -> Format | None:
    return next((found for found in FORMATS if found.recognise(source)), None)


def format_kind(path: PathLike) -> str | None:
    """The kind of table that a file's format usually holds, or None where its format does not say."""
    found = recognise(Source(Path(path)))
    return found.kinds[0] if found and found.kinds else None


def open_table(path: PathLike, kind: str | None, request: Request) -> tuple[TableFile | Measurements, str | None]:
    """A format's measurements or else the plain table, and `kind` or else the kind that the format holds."""
    source = Source(Path(path))
    found = recognise(source)
    if found is None:
        return source.table, kind
    if found.read is None:
        raise InputError(
            f"{path} is {found.name}, which has no genes; give it as the samples, or set kind to features."
        )
    if found.kinds and kind not in (None, *found.kinds):
        raise InputError(f"{path} is {found.name}, which cannot be of the kind {kind}; set kind to {found.kinds[0]}.")
    measured = found.read(source, request)
    measured.steps.insert(0, note(f"{source.path.name} is {found.name}"))
    return measured, kind or next(iter(found.kinds), None)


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
