"""The sheets of the GDC and of TCGA: a download's sample sheet, the clinical table, and biotab files."""

import pandas as pd

from oncoprior.audit import Step
from oncoprior.sources.formats.base import Format, Sheet, Source, sheet_of
from oncoprior.sources.table_file import TableFile

JOINER = ", "  # the GDC's own, between the values of a file that has several samples
_CASE_IDS = ("case_submitter_id", "cases.submitter_id")
_BIOTAB_IDS = ("bcr_aliquot_barcode", "bcr_sample_barcode", "bcr_patient_barcode")
_TISSUES = ("Sample Type", "Tissue Type")
_GAPS = ["'--", "--"]


def _cells(table: TableFile) -> pd.DataFrame:
    """Columns by position, since titles may repeat."""
    return pd.DataFrame({position: column.to_pylist() for position, column in enumerate(table.text())}, dtype=object)


def _one_row_each(table: TableFile, cells: pd.DataFrame, ids: int) -> Sheet:
    """Rows of one id become one, whose cells list the different values."""
    merged = cells
    if not cells[ids].is_unique:
        rows: dict[str, list[tuple[str, ...]]] = {}
        for row in cells.itertuples(index=False, name=None):
            rows.setdefault(row[ids], []).append(row)
        merged = pd.DataFrame(
            [[JOINER.join(sorted(set(c) - {""})) for c in zip(*r, strict=True)] for r in rows.values()]
        )
    reason = f"one for each {table.header[ids]}; where its rows differ, a cell lists their values"
    steps = [Step("merged rows", "rows", len(cells), len(merged), reason)] if len(merged) < len(cells) else []
    columns = [(table.header[p], merged[p]) for p in sorted(cells, key=lambda position: position != ids)]
    return sheet_of(table.path, columns, *steps, separator=table.separator)


def is_sample_sheet(source: Source) -> bool:
    return source.has("File ID", "File Name", "Case ID", "Sample ID")


def sample_sheet(source: Source) -> Sheet:
    """A file made from a tumour and its matched normal lists both, and belongs to the tumour."""
    table, cells = source.table, _cells(source.table)
    ids, tissue = table.require("Sample ID"), table.find(*_TISSUES)
    for row in cells.index[cells[ids].str.contains(JOINER)]:
        count = cells.loc[row, ids].count(JOINER) + 1
        lists = {p: parts for p in cells if len(parts := cells.loc[row, p].split(JOINER)) == count}
        tumour = next((n for n, kind in enumerate(lists.get(tissue, ())) if "normal" not in kind.lower()), 0)
        for position, parts in lists.items():
            cells.loc[row, position] = parts[tumour]
    return _one_row_each(table, cells, ids)


def _is_clinical(source: Source) -> bool:
    return source.has_any(*_CASE_IDS) and source.has_any("case_id", "cases.case_id")


def clinical(source: Source) -> Sheet:
    """It has a row for each of a patient's treatments. Its table of samples has the same marks."""
    table = source.table
    ids = table.require("sample_submitter_id", "samples.submitter_id", *_CASE_IDS)
    return _one_row_each(table, _cells(table).replace(_GAPS, ""), ids)


def _header_rows(table: TableFile) -> int:
    """Below its titles a biotab has the ids of their data elements, and in clinical files other titles before these."""
    marked = (n for n, row in enumerate(table.preview[:2], 1) if any(cell.startswith("CDE_ID:") for cell in row))
    return next(marked, 0)


def biotab(source: Source) -> Sheet:
    table = source.table
    return _one_row_each(table, _cells(table).iloc[_header_rows(table) :], table.require(*_BIOTAB_IDS))


FORMATS = [
    Format("a GDC sample sheet", is_sample_sheet, sheet=sample_sheet),
    Format("the GDC's clinical table", _is_clinical, sheet=clinical),
    Format("a TCGA biotab sheet", lambda source: bool(_header_rows(source.table)), sheet=biotab),
]
