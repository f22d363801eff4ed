"""One sheet of a workbook, named as FILE.xlsx#Sheet. Planning a study uses this, so it imports no numpy."""

import csv
import io
from functools import lru_cache
from os import PathLike
from pathlib import Path

from oncoprior.errors import InputError


def split_sheet(path: str | PathLike[str]) -> tuple[Path, str]:
    """The file, and the sheet named after it or an empty name. Either may itself hold a #."""
    whole = Path(path)
    cuts = [] if whole.exists() else [cut for cut, letter in enumerate(whole.name) if letter == "#"]
    splits = ((whole.parent / whole.name[:cut], whole.name[cut + 1 :]) for cut in cuts)
    return next((split for split in splits if split[0].is_file()), (whole, ""))


@lru_cache(maxsize=1)  # a table's top and its body are read apart
def sheet_text(content: bytes, file: Path, wanted: str) -> tuple[bytes, tuple[str, ...]]:
    """The sheet as tab-separated text; and its name, then the others'. Unless one is wanted, it is the largest."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        named = [name for name in book.sheet_names if name.strip().casefold() == wanted.strip().casefold()]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in named or shown)
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except (CalamineError, ValueError) as error:
        raise InputError(f"{file} cannot be read as a workbook ({error}); save the sheet as CSV.") from error
    if wanted and not named:
        raise InputError(f"{file} has no sheet {wanted!r}; choose from {', '.join(shown)}.")
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in sheet.iter_rows()
    )
    return text.getvalue().encode(), (sheet.name, *(name for name in shown if name != sheet.name))
