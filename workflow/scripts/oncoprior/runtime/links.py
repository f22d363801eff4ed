"""Rules know one sheet of a workbook as a link to the workbook, which is named after the sheet."""

from pathlib import Path
from urllib.parse import quote, unquote

_MARK = "sheet="


def sheet_link(sheet: str) -> str:
    return _MARK + quote(sheet, safe="")


def sheet_suffix(link: str) -> str:
    """What makes FILE#Sheet of the file behind a link, or nothing if the link stands for all of it."""
    name = Path(link).name
    return f"#{unquote(name.removeprefix(_MARK))}" if name.startswith(_MARK) else ""


def as_named(path: str) -> str:
    """A rule's input as the user named it."""
    return f"{Path(path).readlink()}{suffix}" if (suffix := sheet_suffix(path)) and Path(path).is_symlink() else path
