"""A file of mutations as 0 and 1, whether it holds numbers or protein changes, and whatever it leaves unsaid."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa

from oncoprior.audit import INFO, WARNING, Step
from oncoprior.cohort.reading import ReadOptions, Table
from oncoprior.cohort.samples import ID_COLUMNS, match_samples
from oncoprior.errors import InputError
from oncoprior.sources.cells import MISSING_NUMBER, few, key
from oncoprior.sources.formats.base import note
from oncoprior.sources.gene_columns import ENTREZ_COLUMNS, GENE_COLUMNS
from oncoprior.sources.table_file import Block, TableFile, Types

# Codes that pass through the plain reader, since neither shows whether a blank is the wild type.
_SILENT, _UNTESTED = -1001, -1002
_RESIDUE = r"(?:[A-Z*]|[A-Z][a-z]{2})"
_WORDS = {
    0: r"wt|wild.?type|unmutated|not.mutated|no(.(mutation|alteration))?|false|neg(ative)?|absent",
    _UNTESTED: r"n[sp]|not.(sequenced|profiled|tested|assessed|done)|unknown",
    _SILENT: r"silent|synonymous\w*|intron\w*|[35].?(prime.)?(utr|flank)\w*|igr|rna|splice.region\w*",
    1: r"mut(ated|ant|ation)?|yes|true|pos(itive)?|present|altered|multi.hit|snv|indel|trunc\w*|fusion"
    r"|(missense|nonsense|nonstop|frame.?shift|in.?frame|splic|translation.start|nonsynonymous|stop.?(gain|los))\w*",
}
_SAME_RESIDUE = re.compile(rf"(p\.)?\(?(({_RESIDUE})\d+(\3|=)|=)\)?")
_CHANGE = re.compile(
    rf"p\.\S+|\(?(?:[A-Z*-]+|{_RESIDUE})?\d+({_RESIDUE}|\?|[A-Z*]*(_|del|ins|dup|fs|ext|>)\S*|[A-Z*]+)\)?"
)
_ID_KEYS = set(map(key, (*ID_COLUMNS, *GENE_COLUMNS, *ENTREZ_COLUMNS)))


@lru_cache(1 << 16)
def _code(cell: str) -> int | None:
    """What a cell of words says, or None. One of several calls that changes the protein is enough."""
    for code, words in _WORDS.items():
        if re.fullmatch(words, cell, re.IGNORECASE):
            return code
    if _SAME_RESIDUE.fullmatch(cell):
        return _SILENT
    if _CHANGE.fullmatch(cell):
        return 1
    parts = re.findall(r"[^\s,;|]+", cell)
    codes = {_code(part) for part in parts if part != cell}
    return next((code for code in (1, _SILENT) if code in codes), None)


def _as_number(cell: str) -> str:
    return cell if (code := _code(cell.strip())) is None else str(code)


@dataclass(frozen=True)
class Changes(TableFile):
    """A table that shows the plain reader a number for each protein change."""

    calls: frozenset[int] = frozenset()  # the columns that name no gene or sample

    @classmethod
    def of(cls, file: TableFile) -> "Changes":
        # Genes such as S100P and C1R are spelled as changes are.
        def holds_calls(cells: Sequence[str]) -> bool:
            words = {cell for cell in cells if re.search("[A-Za-z]", cell)}.difference(MISSING_NUMBER)
            return 2 * sum(_code(word) is not None for word in words) >= len(words)

        columns = enumerate(zip(*file.preview, strict=True))
        calls = frozenset(p for p, cells in columns if p and file.keys[p] not in _ID_KEYS and holds_calls(cells))
        preview = [[_as_number(cell) if p in calls else cell for p, cell in enumerate(row)] for row in file.preview]
        same = cls(**{field.name: getattr(file, field.name) for field in fields(file)})
        return replace(same, preview=preview, calls=calls)

    def parse(self, block: Block, types: Types, missing: Sequence[str] = (), decimal: str = ".") -> pa.Table:
        with suppress(pa.ArrowInvalid):
            if all(pa.types.is_floating(types[position]) for position in self.calls.intersection(types)):
                return super().parse(block, types, missing, decimal)
        text = super().parse(block, dict.fromkeys(types, pa.string()))
        columns = []
        for (position, kind), column in zip(types.items(), text.columns, strict=True):
            if position in self.calls:
                cells = column.combine_chunks().dictionary_encode()
                spelled = [None if cell in missing else _as_number(cell) for cell in cells.dictionary.to_pylist()]
                column = pa.array(spelled, pa.string()).take(cells.indices)
            columns.append(column.cast(kind))
        return pa.table(columns, text.column_names)


def settle_blanks(values: np.ndarray) -> tuple[bool, list[Step]]:
    """Give each blank and code its value, in place. Returns whether the file lists calls only."""
    calls_only, blanks, silent = not (values == 0).any(), np.isnan(values), values == _SILENT
    steps = [note(f"{silent.sum():,} cells hold only silent or non-coding calls, which are left out")] * int(
        silent.any()
    )
    if blanks.any() and calls_only:
        steps.append(note("the file never spells out a wild type, so a blank is a gene without a call"))
        values[blanks] = 0
    elif blanks.any():
        steps.append(note(f"the file spells out wild types, so its {blanks.sum():,} blanks were not sequenced"))
    values[silent], values[values == _UNTESTED] = 0, np.nan
    return calls_only, steps


def to_flags(values: np.ndarray, source: str) -> list[Step]:
    """Counts of calls, or allele fractions, become 1 in place."""
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    some = values[:: len(values) // 500 + 1]
    if low < 0 or ((graded := (some > 0) & (some != 1)).any() and graded.sum() > max(20, (~np.isnan(some)).sum() / 2)):
        raise InputError(
            f"{source} holds measurements from {low:g} to {high:g}, where mutations are mostly 0 and never negative; "
            "give a table of calls, or in a study set kind to what it measures."
        )
    np.sign(values, out=values)
    return [note("a gene with any value above 0 is mutated")] * int(high > 1 or graded.any())


def complete_calls(table: Table, options: ReadOptions) -> None:
    """A list of calls names neither the genes nor the tumours that have none."""
    values = table.values
    if options.features is not None:
        lacking = pd.Index(options.features).difference(values.columns, sort=False)
        table.values = values.reindex(columns=values.columns.append(lacking), fill_value=np.float32(0))
        reason = "these have a call in the file; the model's others count as sequenced and unchanged"
        table.steps.append(
            Step("genes with calls", "genes", len(options.features), len(options.features) - len(lacking), reason)
        )
    sheet = options.samples or []
    found = set(match_samples(values.index, sheet).values())
    if found and (absent := [sample for sample in sheet if sample not in found]):
        reason = "the sheet's others have no row, and count as not sequenced, since nothing says that they were"
        # Where one call is common, so is none.
        if likely := (values.sum(axis=1) == 1).mean() > 0.05:
            reason += "; but many tumours have one call, so add a row with a silent call for each that had none"
        step = Step("sequenced", "samples", len(sheet), len(found), reason, WARNING if likely else INFO)
        table.steps.append(step._replace(examples=few(absent)))
