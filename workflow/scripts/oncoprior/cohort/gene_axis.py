"""Which way a table runs, and what its genes are called."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.barcodes import is_barcode
from oncoprior.cohort.samples import match_samples, tidy_id
from oncoprior.errors import InputError
from oncoprior.sources.cells import MISSING_NUMBER, few, is_total
from oncoprior.sources.gene_names import ENSEMBL, GeneNames, is_date, tidy

# HTSeq's and STAR's totals, and GENCODE's all-zero copies of X genes on Y.
_SUMMARY = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|ambiguous|too_low_aQual|not_aligned"
    r"|alignment_not_unique|ENS.*_PAR_Y",
    re.IGNORECASE,
)
_NO_NAME = {"", "?", "---", *(word.upper() for word in MISSING_NUMBER)}


class GeneLabels(NamedTuple):
    """What the file says about each gene. Columns that it lacks are None."""

    symbol: list[str] | None
    entrez: list[str] | None
    ensembl: list[str] | None


def is_summary(label: str) -> bool:
    return bool(_SUMMARY.fullmatch(label)) or is_total(label)


def id_type(labels: Sequence[str]) -> str:
    top = [label for label in map(tidy, labels[:2000]) if label not in _NO_NAME and not is_summary(label)]
    if 2 * sum(bool(ENSEMBL.match(label)) for label in top) > len(top):
        return "ensembl"
    return "entrez" if 2 * sum(bool(re.fullmatch(r"X?\d+([.,]0+)?", label)) for label in top) > len(top) else "symbol"


def count_genes(labels: Sequence[str], names: GeneNames, numbers: bool = False) -> int:
    """How many labels surely name genes. Bare numbers count on request, as samples are often numbered too."""
    words = [label for label in labels if numbers or label.strip("X.0123456789")]
    ensembl = sum(bool(ENSEMBL.match(label)) for label in words)
    return ensembl if names.is_empty else max(ensembl, int(pd.notna(names.resolve(words, aliases=False)).sum()))


def infer_orientation(
    rows: list[list[str]], header: list[str], names: GeneNames, samples: Iterable[str] | None, titled: bool, source: str
) -> str:
    """Weigh the evidence, surest first. `rows` are the label columns; `titled` is whether one is headed as genes."""
    known = [] if samples is None else list(samples)
    height = len(rows[0])

    def evidence() -> Iterable[tuple[float, float]]:
        """Pairs of weights, for genes in rows and for genes in columns."""
        yield sum(map(is_barcode, header)), max(sum(map(is_barcode, labels)) for labels in rows)
        down, across = max(count_genes(labels, names) for labels in rows), count_genes(header, names)
        # Samples called C2 or F3 are gene symbols by accident.
        yield down * (down > min(20, height / 2)), across * (across > min(20, len(header) / 2))
        yield titled, 0
        yield len(match_samples(header, known)), max(len(match_samples(labels, known)) for labels in rows)
        yield max(count_genes(labels, names, True) for labels in rows), count_genes(header, names, True)
        yield height, len(header)

    for in_rows, in_columns in evidence():
        if max(in_rows, in_columns) > 2 * min(in_rows, in_columns):
            return "genes_in_rows" if in_rows > in_columns else "samples_in_rows"
    raise InputError(
        f"{source}: cannot tell whether the genes are the rows ({few(rows[0])}) or the columns ({few(header)}); "
        "set orientation to genes_in_rows or samples_in_rows."
    )


def name_genes(labels: GeneLabels, names: GeneNames) -> tuple[np.ndarray, list[Step]]:
    """The final name of each gene, or an empty one where it has none that can be trusted."""
    size = len(next(column for column in labels if column is not None))
    symbols, entrez, ensembl = (
        [""] * size if column is None else ["" if name in _NO_NAME else name for name in map(tidy, column)]
        for column in labels
    )
    entrez = [tidy_id(number.lstrip("X")) for number in entrez]
    entrez = [number if number.isdigit() and number != "0" else "" for number in entrez]
    # Among symbols, a five-digit number is a date's serial number and not an Entrez id.
    dated = [is_date(symbol) or (len(symbol) == 5 and symbol.isdigit()) for symbol in symbols]
    symbols = ["" if date else symbol for symbol, date in zip(symbols, dated, strict=True)]
    uses = Counter(symbols)
    full, own = [], []
    for symbol, number, stable in zip(symbols, entrez, ensembl, strict=True):
        full.append(f"{symbol}|{stable}" if symbol and stable else symbol or stable)
        own.append(full[-1] if symbol and stable and uses[symbol] > 1 else symbol or stable or number)
    final = np.array(own, object)
    steps = []
    if not names.is_empty:
        found = names.resolve(full, entrez, aliases=False)
        if None in (outright := set(found)):
            # A row that reaches a gene only by an alias is another gene if the file also has that one outright.
            loose = names.resolve(full, entrez)
            found = np.where([symbol in outright for symbol in loose], found, loose)
        resolved = pd.notna(found)
        renamed = sum(
            new != old and tidy(new) != old for new, old in zip(found[resolved], final[resolved], strict=True)
        )
        final[resolved] = found[resolved]
        # A symbol that its row's id contradicts must not pass for the gene that owns it.
        for row in np.flatnonzero(~resolved):
            if final[row] in names.known:
                final[row] = f"{final[row]}|{entrez[row] or ensembl[row]}"
        reason = f"{resolved.sum()} have an approved symbol ({renamed} renamed); the others keep their own names"
        steps.append(Step("gene names", "genes", size, size, reason))
    named = int((final != "").sum())
    if named < size:
        dates = [name for name, date, new in zip(labels.symbol or own, dated, final, strict=True) if date and not new]
        reason = "no name or id"
        if dates:
            reason += f"; {len(dates)} were turned into dates by a spreadsheet ({few(dates)}): restore them or add ids"
        steps.append(Step("unnamed genes", "genes", size, named, reason))
    return final, steps
