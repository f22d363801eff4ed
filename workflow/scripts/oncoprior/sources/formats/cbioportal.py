"""A cBioPortal study's files: matrices, long tables of copy number, and clinical sheets. Its MAF is any MAF."""

import re

import numpy as np
import pandas as pd

from oncoprior.errors import InputError
from oncoprior.sources.formats.base import Format, Measurements, Request, Sheet, Source, note, sheet_of
from oncoprior.sources.formats.cells import read_rows, sample_columns, split_line, without_padding
from oncoprior.sources.formats.files import meta_file
from oncoprior.sources.matrix import word_columns
from oncoprior.sources.text import open_lines

_GENES = ("Hugo_Symbol", "Entrez_Gene_Id")
_LABELS = {"hugosymbol", "entrezgeneid", "cytoband", "compositeelementref"}
_CALLS = {"-2", "-1", "0", "1", "2", "-1.5", "", "NA"}
_KINDS = {
    "MRNA_EXPRESSION": ("expression",),
    "COPY_NUMBER_ALTERATION": ("copy_number",),
    "PROTEIN_LEVEL": ("protein", "expression"),
    "METHYLATION": ("methylation",),
}


def _meta(source: Source) -> dict[str, str]:
    fields: dict[str, str] = {}
    for path in meta_file(source.path):
        with open_lines(path) as lines:
            fields |= {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    return fields


def _is_matrix(source: Source) -> bool:
    """Many borrow these titles for tables with other columns too, so the file must also have a study's name."""
    table = source.table
    if not source.path.name.startswith("data_") or table.keys[0] not in _LABELS or not table.preview:
        return False
    return all(title in _LABELS for title, words in zip(table.keys, word_columns(table), strict=True) if words)


def read_matrix(source: Source, request: Request) -> Measurements:
    table = source.table
    symbol, entrez = table.find("Hugo_Symbol", "Composite.Element.REF"), table.find("Entrez_Gene_Id")
    numbers = [position for position in sample_columns(table, 1) if table.keys[position] not in _LABELS]
    labels, values = read_rows(table, [symbol, entrez], numbers)
    symbols, numbered = (None if position is None else labels[position] for position in (symbol, entrez))
    if symbols and source.has("Composite.Element.REF") and request.ids != "as_is":
        symbols = [_antibody(name) for name in symbols]
    scale = "zscore" if _meta(source).get("datatype") == "Z-SCORE" else "auto"
    return Measurements(source.path, values, [table.header[p] for p in numbers], symbols, numbered, scale=scale)


def _antibody(name: str) -> str:
    """The gene of "BRAF|B-Raf". One site's phosphorylation, or a family of proteins, is not a gene's abundance."""
    genes, _, antibody = name.partition("|")
    is_gene = " " not in genes and genes != "NA" and not re.search(r"[_-]p[STY]\d", antibody, re.IGNORECASE)
    return genes if is_gene else re.sub(r"[| ]", "_", name)


def _is_long(source: Source) -> bool:
    return source.has("Sample_Id", "Value") and source.has_any(*_GENES)


def _is_long_calls(source: Source) -> bool:
    table = source.table
    return _is_long(source) and {row[table.require("Value")].removesuffix(".0") for row in table.preview} <= _CALLS


def read_long(source: Source, request: Request) -> Measurements:
    table = source.table
    sample, symbol, entrez = table.require("Sample_Id"), *(table.find(title) for title in _GENES)
    labels, values = read_rows(table, [sample, symbol, entrez], [table.require("Value")])
    positions = {"symbol": symbol, "entrez": entrez, "sample": sample}
    rows = pd.DataFrame({title: "" if p is None else labels[p] for title, p in positions.items()})
    rows = rows.assign(value=values[:, 0]).drop_duplicates()
    if len(twice := rows[rows.duplicated(["symbol", "entrez", "sample"])]):
        name, number, whose, _ = twice.iloc[0]
        raise InputError(f"{source.path} has two values for {name or number} in sample {whose!r}; keep one row.")
    genes, (columns, samples) = rows.groupby(["symbol", "entrez"], sort=False), pd.factorize(rows["sample"])
    only_changes = _is_long_calls(source) and not (values == 0).any()
    matrix = np.full((genes.ngroups, len(samples)), 0 if only_changes else np.nan, np.float32)
    matrix[genes.ngroup(), columns] = rows["value"]
    absent = "0, since the file lists only changes" if only_changes else "missing"
    steps = [note(f"{matrix.size - len(rows):,} pairs of a gene and a sample have no row, and are {absent}")]
    first = rows.drop_duplicates(["symbol", "entrez"])
    symbols, numbers = (first[column].tolist() if first[column].any() else None for column in ("symbol", "entrez"))
    return Measurements(source.path, matrix, list(samples), symbols, numbers, steps=steps * (matrix.size > len(rows)))


def _is_clinical(source: Source) -> bool:
    types = [without_padding(split_line(line.replace("#", "", 1))) for line in source.lines[2:3]]
    return bool(types) and set(types[0]) <= {"STRING", "NUMBER", "BOOLEAN"} and source.has("PATIENT_ID")


def clinical(source: Source) -> Sheet:
    table = source.table
    ids = table.require("SAMPLE_ID", "PATIENT_ID")
    columns = list(zip(table.header, (column.to_pylist() for column in table.text()), strict=True))
    return sheet_of(source.path, [columns.pop(ids), *columns], separator=table.separator)


def _matrix_of(alteration: str) -> Format:
    def recognise(source: Source) -> bool:
        return _is_matrix(source) and _meta(source).get("genetic_alteration_type") == alteration

    return _MATRIX._replace(name=f"cBioPortal's {alteration} matrix", recognise=recognise, kinds=_KINDS[alteration])


_MATRIX = Format("a cBioPortal matrix", _is_matrix, read_matrix)
FORMATS = [
    Format("a cBioPortal clinical sheet", _is_clinical, sheet=clinical),
    Format("cBioPortal's long table of copy number", _is_long_calls, read_long, kinds=("copy_number", "mutation")),
    Format("a long table with a row for each gene and sample", _is_long, read_long),
    *map(_matrix_of, _KINDS),
    _MATRIX,
]
