"""Sample sheets: labels, groups, survival and clinical fields, joined on the sample id."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oncoprior.audit import Step
from oncoprior.cohort.barcodes import infer_barcodes, patient_of, primary_patients
from oncoprior.cohort.wide_sheet import without_measurements
from oncoprior.errors import InputError
from oncoprior.sources.cells import (
    MISSING,
    decimal_mark,
    few,
    fold,
    is_missing,
    is_total,
    key,
    looks_numeric,
    matches,
    with_points,
)
from oncoprior.sources.formats.base import Sheet
from oncoprior.sources.formats.registry import open_sheet
from oncoprior.sources.table_file import TableFile, sheet_steps
from oncoprior.storage import PathLike

PATIENT_COLUMNS = ("patient_id", "bcr_patient_barcode", "patient", "case_id", "subject_id")
ID_COLUMNS = (
    *("sample_id", "sample", "pan.samplesID", "METABRIC.ID", "sample_name", "sample_barcode", "barcode"),
    *("model_id", "depmap_id"),
    *PATIENT_COLUMNS,
    "id",
)
_FILE_ENDING = re.compile(
    r"([._-]?Aligned|[._-](sort(ed)?(ByCoord)?|out|(de|rm|mark)dups?|md|star|hisat2?|hg\d\d|grch\d\d|genome|final))*"
    r"\.(bam|sam|cram|cel|rcc|mzml|avg_signal)(\.gz)?$",
    re.IGNORECASE,
)


def read_samples(
    paths: Sequence[PathLike],
    id_column: str | None = None,
    barcodes: str = "auto",
    globs: Sequence[str] = (),
    needed: Sequence[str] = (),
) -> tuple[pd.DataFrame, list[Step]]:
    """Outer-join sheets on their ids. `id_column` applies to each sheet that has it.

    The columns that `globs` give to tables of genes are left out, unless they are `needed`.
    """
    tables = [without_measurements(open_sheet(path), globs, [*ID_COLUMNS, *needed]) for path in paths]
    if not tables:
        raise InputError("No sample sheet was given; name at least one file.")
    if id_column is not None and all(table.find(id_column) is None for table in tables):
        tables[0].require(id_column)
    sheets, steps = [], []
    for table in tables:
        sheet, own_steps, _ = read_sheet(table, id_column, barcodes)
        sheets.append((table.path, sheet))
        steps += sheet_steps(table.path) + own_steps
    sheets = [(path, _by_sample(sheet, [other for _, other in sheets])) for path, sheet in sheets]
    joined = sheets[0][1]
    for path, sheet in sheets[1:]:
        joined, step = _join(joined, sheet, path)
        steps.append(step)
    return joined.rename_axis("sample"), steps


def read_sheet(
    table: TableFile, id_column: str | None = None, barcodes: str = "auto", samples: Iterable[str] | None = None
) -> tuple[pd.DataFrame, list[Step], str]:
    """One sheet as text with NA for gaps, indexed by its id column; its steps; and how barcodes were read."""
    columns, source = table.text(), table.path.name
    position = _id_position(table, columns, id_column, samples)
    ids = pd.Index([tidy_id(cell) for cell in columns[position].to_pylist()], dtype=str)
    cells: dict[str, pd.Series] = {}
    for number, (name, column) in enumerate(zip(table.header, columns, strict=True)):
        values = _canonical(column, table.separator)
        if number == position or (not name and values.isna().all()):
            continue
        if name in cells and not values.equals(cells[name]):
            raise InputError(f"{table.path} has two different columns named {name!r}; rename or remove one.")
        cells[name or f"column {number + 1}"] = values
    sheet = pd.DataFrame(cells, pd.RangeIndex(len(ids))).set_axis(ids)
    sheet = sheet[[sample not in MISSING and not is_total(sample) for sample in ids]]
    if len(sheet) == 0:
        raise InputError(f"{table.path} has no rows with a sample id; give a sheet with a row for each sample.")
    if sheet.index.has_duplicates:
        sheet = sheet[~sheet.reset_index(allow_duplicates=True).duplicated().to_numpy()]
    if sheet.index.has_duplicates:
        raise InputError(
            f"{table.path} has rows that disagree for {few(sheet.index[sheet.index.duplicated()].unique())} in column "
            f"{table.header[position]!r}; keep one row for each sample, or set id_column to another."
        )
    reason = f"distinct ids in {table.header[position] or 'the first column'} of {source}"
    steps = [*(table.steps if isinstance(table, Sheet) else ())]
    steps.append(Step("sample sheet", "samples", len(ids), len(sheet), reason))
    barcodes = infer_barcodes(list(sheet.index), barcodes)
    if barcodes == "tcga":
        patients, barcode_steps = primary_patients(list(sheet.index), source)
        sheet = sheet.iloc[list(patients.values())].set_axis(list(patients))
        steps += barcode_steps
    return sheet.rename_axis(table.header[position]), steps, barcodes


def tidy_id(sample: str) -> str:
    """Undo the .0 that a numeric id gains in a column of floats."""
    return sample[:-2] if sample.endswith((".0", ",0")) and sample[:-2].isdigit() else sample


def sample_names(written: list[str]) -> tuple[list[str], list[Step]]:
    """Samples that are named by their files go by the file's own name, or by the folder that tells them apart."""
    paths = [re.split(r"[/\\]", _FILE_ENDING.sub("", name)) for name in written]
    if all(map(_FILE_ENDING.search, written)):
        for depth in range(1, min(map(len, paths), default=0) + 1):
            if len(set(short := [path[-depth] for path in paths])) == len(set(written)) and all(short):
                reason, example = "without their files' folders and endings", few(short, 1)
                return short, [Step("sample names", "samples", len(short), len(short), reason, examples=example)]
    return [tidy_id(name) for name in written], []


def match_samples(table_ids: Iterable[str], sheet_ids: Iterable[str]) -> dict[str, str]:
    """Pair ids that are equal, and then those that alone on each side differ by case, R's names or leading zeros."""
    ordered, free = list(table_ids), set(sheet_ids)
    pairs: dict[str, str] = {}
    spellings: list[Callable[[str], str]] = [str, fold, _unmangled, _unpadded, _unfiled]
    for spelling in spellings:
        if not free or len(pairs) == len(ordered):
            break
        groups: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, names in enumerate((set(ordered) - pairs.keys(), free)):
            for name in names:
                groups[spelling(name)][side].append(name)
        pairs |= {ours[0]: theirs[0] for ours, theirs in groups.values() if len(ours) == len(theirs) == 1}
        free -= set(pairs.values())
    return {name: pairs[name] for name in ordered if name in pairs}


def _unmangled(name: str) -> str:
    return re.sub(r"^x(?=[\d._])", "", re.sub(r"\W", ".", fold(name)))


def _unpadded(name: str) -> str:
    """A spreadsheet turns 007 into 7."""
    name = _unmangled(name)
    return name.lstrip("0") if name.isdigit() else name


def _unfiled(name: str) -> str:
    return _unpadded(sample_names([name])[0][0])


def _id_position(
    table: TableFile, columns: list[pa.Array], id_column: str | None, samples: Iterable[str] | None
) -> int:
    if id_column is not None and (named := table.find(id_column)) is not None:
        return named
    if isinstance(table, Sheet) and samples is None:
        return 0
    filled = [position for position, column in enumerate(columns) if not is_missing(column, MISSING).all()] or [0]
    usual = [position for name in ID_COLUMNS for position in filled if table.keys[position] == key(name)]
    # R and pandas put row numbers first, and a column called "sample" may hold tumour or normal.
    numbered = not table.header[filled[0]] and columns[filled[0]][:3].to_pylist() in (list("012"), list("123"))
    candidates = [*usual, *(filled[1::-1] if numbered else filled[:1])]
    distinct = [position for position in candidates if 2 * len(columns[position].unique()) > len(columns[position])]
    if samples is not None and (known := list(samples)):
        # Beyond the usual places, only a column that holds the known ids wins.
        others = [position for position in filled[:20] if not looks_numeric(columns[position]).all()]
        choices = [*(distinct or candidates), *others]
        patients = set(map(patient_of, known))
        return max(choices, key=lambda p: len(match_samples(map(patient_of, columns[p].to_pylist()), patients)))
    if numbered and not usual and looks_numeric(columns[candidates[0]]).all():
        return filled[0]
    chosen = (distinct or candidates)[0]
    # Patients who repeat do not name the rows, if the first column can.
    if table.keys[chosen] in map(key, PATIENT_COLUMNS) and len(columns[chosen].unique()) < len(columns[chosen]):
        return filled[0] if not numbered and len(columns[filled[0]].unique()) == len(columns[chosen]) else chosen
    return chosen


def _canonical(column: pa.Array, separator: str) -> pd.Series:
    """Text with NA for gaps, and each number in one spelling. Codes with leading zeros stay as they are."""
    # Most columns of a wide file hold plain numbers, which need no judging.
    if separator != ";" and matches(column, r"^(-?[1-9]\d{0,5}(\.\d{1,9})?|0(\.\d{1,9})?|-0\.\d*[1-9]\d*|NA|)$").all():
        short = pc.if_else(pc.match_substring(column, "."), pc.utf8_rtrim(pc.utf8_rtrim(column, "0"), "."), column)
        return pd.Series(pc.if_else(is_missing(column, ["", "NA"]), None, short), dtype="str")
    encoded = column.dictionary_encode()
    levels = encoded.dictionary
    numeric, missing = looks_numeric(levels), is_missing(levels, MISSING)
    spelled = np.array([unicodedata.normalize("NFC", level) for level in levels.to_pylist()], object)
    if numeric.any():
        if (numeric | is_missing(levels)).all():
            missing = is_missing(levels) if numeric.sum() > 2 else missing
        else:
            numeric &= ~pc.match_substring_regex(levels, "[eE ]").to_numpy(zero_copy_only=False)
        try:
            plain = with_points(levels, decimal_mark(levels.filter(numeric), separator, "")).to_pylist()
        except InputError:  # 1,234 stays text, which matters only if the column is used as numbers
            plain = [None] * len(levels)
        for position in np.flatnonzero(numeric):
            if (number := plain[position]) and not re.fullmatch(r"0\d+|\d{16,}", number):
                spelled[position] = f"{float(number) + 0.0:.15g}"
    spelled[missing] = None
    return pd.Series(spelled[encoded.indices.to_numpy()], dtype="str")


def _by_sample(sheet: pd.DataFrame, sheets: list[pd.DataFrame]) -> pd.DataFrame:
    """Repeat a patient's row for each of their samples, where another sheet says whose each sample is."""
    for other in sheets:
        if sheet.index.name in other and not other.index.isin(sheet.index).any():
            patients = other[sheet.index.name]
            patients = patients[patients.isin(sheet.index)]
            if len(patients):
                return sheet.loc[patients].set_axis(patients.index)
    return sheet


def _join(joined: pd.DataFrame, sheet: pd.DataFrame, path: Path) -> tuple[pd.DataFrame, Step]:
    sheet = sheet.rename(index=match_samples(sheet.index, joined.index))
    shared = int(sheet.index.isin(joined.index).sum())
    index = joined.index.union(sheet.index, sort=False)
    joined, sheet = joined.reindex(index), sheet.reindex(index)
    columns, renamed = dict(joined.items()), []
    for name, column in sheet.items():
        if name not in columns:
            columns[name] = column
        elif ((columns[name] != column) & columns[name].notna() & column.notna()).any():
            renamed.append(f"{name} ({path.name})")
            columns[renamed[-1]] = column
        else:
            columns[name] = columns[name].fillna(column)
    reason = f"{path.name} shares {shared} samples with the sheets before it"
    if renamed:
        reason += f"; {len(renamed)} of its columns disagree with theirs and are kept apart, as {renamed[0]!r}"
    return pd.DataFrame(columns, index), Step("join sheets", "samples", len(index), len(index), reason)
