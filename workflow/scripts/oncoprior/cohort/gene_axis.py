"""The evidence that labels are genes, and what those genes are called."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from oncoprior.audit import WARNING, Step
from oncoprior.cohort.reading import ReadOptions
from oncoprior.cohort.samples import tidy_id
from oncoprior.cohort.scales import LOG_CEILING
from oncoprior.errors import InputError
from oncoprior.sources.annotations import FIELD, LOCUS, NOT_GENE, PROBE, PROBE_TITLE, SYMBOL, WORDS, named
from oncoprior.sources.cells import MISSING_NUMBER, few, key
from oncoprior.sources.gene_columns import ENTREZ_COLUMNS, GENE_COLUMNS
from oncoprior.sources.gene_names import ENSEMBL, GeneNames, is_date, tidy

_NO_NAME = {"", "?", "---", *(word.upper() for word in MISSING_NUMBER)}
_TITLES = list(map(key, (*ENTREZ_COLUMNS, *GENE_COLUMNS)))
_SPECIES = {"ENSMUSG": "mouse", "ENSRNOG": "rat", "ENSDARG": "zebrafish", "ENSCAFG": "dog"}


class Column(NamedTuple):
    title: str
    cells: list[str]


class GeneLabels(NamedTuple):
    """What the file says about each gene. Columns that it lacks are None."""

    symbol: list[str] | None = None
    entrez: list[str] | None = None
    ensembl: list[str] | None = None

    @property
    def written(self) -> list[str]:
        """Each row's first label."""
        return reduce(lambda ours, more: [a or b for a, b in zip(ours, more, strict=True)], filter(None, self))

    def take(self, rows: np.ndarray) -> "GeneLabels":
        return GeneLabels(*(column and np.array(column, object)[rows].tolist() for column in self))


def _spread(labels: Sequence[str]) -> list[str]:
    """Up to 2,000 distinct names from the whole length of a column, by which it is judged."""
    distinct = list(dict.fromkeys(labels))
    some = [label for label in distinct[:: 1 + len(distinct) // 2000] if label.upper() not in _NO_NAME]
    return [label for label, total in zip(some, named(NOT_GENE, some), strict=True) if not total]


def _mostly(pattern: str, labels: Sequence[str]) -> bool:
    return bool(2 * named(pattern, labels).sum() > len(labels))


def id_type(labels: Sequence[str]) -> str:
    some = _spread(labels)
    if _mostly(f"(?i)^{ENSEMBL.pattern}", some):
        return "ensembl"
    return "entrez" if _mostly(r"^X?\d+([.,]0+)?$", some) else "symbol"


def count_genes(labels: Sequence[str], names: GeneNames, numbers: bool = False) -> int:
    """How many of the labels, or of 2,000, surely name genes. Numbers count on request, as samples have them too."""
    words = [label for label in dict.fromkeys(labels) if numbers or (label[1:] and label.strip("X.0123456789"))]
    # A saved model knows few genes, which a sample of the labels might miss.
    words = _spread(words) if names.is_complete else words
    ensembl = sum(bool(ENSEMBL.match(label)) for label in words)
    return ensembl if names.is_empty else max(ensembl, int(pd.notna(names.resolve(words, aliases=False)).sum()))


def count_probes(labels: Sequence[str], options: ReadOptions) -> int:
    """How many of the labels, or of 2,000, the platform has."""
    return sum(row is not None for row in options.platform.rows(_spread(labels))) if options.platform else 0


def gene_columns(labels: list[Column], options: ReadOptions) -> list[Column]:
    """The columns that are titled as genes, then those that hold genes, the one with the most first."""
    if options.platform:
        most = max(labels, key=lambda column: count_probes(column.cells, options))
        return [most] if 2 * count_probes(most.cells, options) > len(_spread(most.cells)) else []
    titled = sorted((c for c in labels if key(c.title) in _TITLES), key=lambda c: _TITLES.index(key(c.title)))
    counts = [(count_genes(c.cells, options.names), c) for c in labels if c not in titled and len(labels) > 1]
    counts.sort(key=lambda pair: -pair[0])
    return titled + [column for count, column in counts if count > max(1, min(20, len(set(column.cells)) / 2))]


def choose_ids(labels: list[Column], options: ReadOptions, path: Path) -> tuple[GeneLabels, list[Step]]:
    """The columns that identify the genes. Unless the kind of id is set, they must prove to be genes."""
    ids, names = options.ids, options.names
    if options.platform:
        if not (probes := gene_columns(labels, options)):
            options.platform.name(labels[0].cells, path)  # refuses another table's platform
        return GeneLabels((probes or labels)[0].cells), []
    if ids == "as_is":
        return GeneLabels(labels[0].cells), []
    found: dict[str, Column] = {}
    # R and pandas put row numbers first.
    for column in gene_columns(labels, options) or labels[labels[0].cells[:2] in (["0", "1"], ["1", "2"]) :][:1]:
        found.setdefault(id_type(column.cells), column)
    if ids != "auto" and ids not in found:
        return GeneLabels(**{ids: labels[0].cells}), []
    found = found or {"entrez": labels[0]}
    # GISTIC's "Gene ID" is no Entrez id, so beside names only a clear title counts.
    said = "entrez" in found and (ids == "entrez" or key(found["entrez"].title) in map(key, ENTREZ_COLUMNS))
    if len(found) > 1 and (not said or ids == "ensembl"):
        found.pop("entrez", None)
    genes = GeneLabels(**{kind: column.cells for kind, column in found.items() if ids != "symbol" or kind == ids})
    if ids != "auto" or names.is_empty or said or "ensembl" in found:
        return genes, []
    column = next(iter(found.values()))
    some = _spread(column.cells)
    if 2 * in_model(some, options).sum() > min(len(some), len(options.features or [])):
        return genes, []
    advice = "set probes to a table from them to genes, or ids to as_is to keep them"
    if "entrez" in found and not _are_entrez(column.title, some, options):
        raise InputError(
            f"{path} names its genes by numbers ({few(some)}), and nothing says that they are Entrez ids; "
            f"set ids to entrez if they are. If they are probe ids, {advice}."
        )
    if _mostly(PROBE, some):
        raise InputError(f"{path} has probe or transcript ids in place of genes ({few(some)}); {advice}.")
    # A panel's or a saved model's names cannot judge a file, and a few names may be made up.
    if "entrez" in found or not names.is_complete or len(some) < 50 or _mostly(r"(?i)^(g|gn|gene|f|x|v)_?\d+$", some):
        return genes, []
    share = pd.notna(names.resolve(some)).mean()
    doubt = f"only {share:.0%} of the names in {path.name} are known genes"
    if share < 0.2:
        raise InputError(f"{path}: {doubt} (it has {few(some)}). If they are probe ids, {advice}.")
    return genes, [Step("unknown genes", "", None, None, doubt, WARNING)] * int(share < 0.5)


def _are_entrez(title: str, numbers: list[str], options: ReadOptions) -> bool:
    """Most small numbers are some gene's id, so that only a title, or nearly all of many, says that they are."""
    numbers = [tidy_id(number.lstrip("X")) for number in numbers]
    if re.search(PROBE_TITLE, title) or numbers[:4] in (list("0123"), list("1234")):
        return False
    known = [number for number in numbers if number in options.names.known or number in options.names.other_entrez]
    titled = key(title) in _TITLES or options.trained.get("ids") == "entrez"
    # No array numbers its spots as high as most newer genes' ids.
    newer = sum(len(number) > 5 for number in known) >= 20
    return len(known) >= (len(numbers) / 2 if newer else 0.9 * (len(numbers) + 5 * (not titled)))


def other_species(genes: GeneLabels, names: GeneNames) -> str | None:
    """What shows that the genes are not the gene table's species', though many have a human gene's name."""
    if names.is_empty:
        return None
    foreign = [label for label in _spread(genes.ensembl or []) if re.match(r"ENS[A-Z]+G\d", label)]
    if foreign and not any(names.resolve(foreign)):
        return f"{_SPECIES.get(foreign[0][:7], 'another species')}'s Ensembl ids ({few(foreign)})"
    symbols, rodent = _spread(genes.symbol or []), r"^[A-Z][a-z][a-z\d.-]*$"
    # Made-up names such as Gene1 are spelled alike.
    if _mostly(rodent, symbols) and not _mostly(rodent, list(names.locations)) and count_genes(symbols, names) > 2:
        return f"symbols spelled as a mouse's or a rat's are ({few(symbols)})"
    return None


def in_model(labels: Sequence[str], options: ReadOptions) -> np.ndarray:
    """Which labels a saved model has among its columns, and so must be given, whatever they are."""
    features = set(map(tidy, options.features or []))
    return np.array([tidy(label) in features for label in labels], bool) if features else np.zeros(len(labels), bool)


def find_fields(
    labels: list[str], values: np.ndarray, worded: list[int], options: ReadOptions, path: Path
) -> tuple[np.ndarray, list[str]]:
    """Which rows of genes x samples describe the samples; and the names of those that only the sample sheet gave away.

    The others are told by their names, so that a saved model, which knows fewer genes, leaves out the same rows.
    """
    names, cells, highest = options.names, pd.Index(labels, dtype=object), np.fmax.reduce(values, axis=1)

    def unknown(rows: np.ndarray) -> np.ndarray:
        """Those of `rows` that no gene table, and no saved model, takes for a gene."""
        rows, asked = rows.copy(), cells[rows]
        strange = names.is_empty | pd.isna(names.resolve(asked, aliases=False))
        rows[rows] = strange & ~named(LOCUS, asked) & ~in_model(asked, options)
        return rows

    fields = np.isnan(highest) & named("^(#|$)", labels)
    if options.platform:
        lacking = np.array([row is None for row in options.platform.rows(labels)])
        described = named(FIELD, labels) | named(WORDS, labels) | cells.isin(options.fields)
        return fields | (lacking & (described | np.isnan(highest))), []
    if values.shape[1] > 1:
        fields |= unknown(np.isnan(highest) & (np.bincount(worded, minlength=len(labels)) > 0))
    # Pathways and made-up genes may well be named in words.
    if 10 * named(SYMBOL, labels).sum() > len(labels):
        fields |= named(FIELD, labels) & ~in_model(labels, options)
        if 2 * (wordy := named(WORDS, labels) & ~fields).sum() < (~fields).sum():
            fields |= unknown(wordy)
    listed = unknown(cells.isin(options.fields) & ~fields)
    # Where the file is its own sheet and its genes are unknown, no name tells them from its fields.
    if blind := listed.sum() > (0.9 if names.is_complete else 0.5) * (~fields).sum():
        listed[:] = False
    listed |= cells.isin(options.trained.get("not genes", "").split("; ")) & (cells != "")
    fields |= listed
    large = (highest > LOG_CEILING) & ~fields
    rare = options.scale == "auto" and (names.is_complete or blind) and 0 < large.sum() < min(50, (~fields).sum() / 4)
    if rare and unknown(large)[large].all() and (np.nanmedian(values[large], axis=1) > LOG_CEILING).any():
        raise InputError(
            f"{path}: {few(cells[large])} is no known gene, and has far larger values than the others; remove it "
            "if it is no measurement, or else set scale to log or linear."
        )
    return fields, cells[listed].tolist()


def name_genes(labels: GeneLabels, names: GeneNames) -> tuple[np.ndarray, list[Step]]:
    """The final name of each gene, or an empty one where it has none that can be trusted."""
    size = len(labels.written)
    symbols, entrez, ensembl = (
        [""] * size if column is None else ["" if name in _NO_NAME else name for name in map(tidy, column)]
        for column in labels
    )
    entrez = [tidy_id(number.lstrip("X")) for number in entrez]
    entrez = [number if number.isdigit() and number != "0" else "" for number in entrez]
    # Among symbols a number is no Entrez id, and one of five digits is a date's serial number.
    dated = [is_date(symbol) or (len(symbol) == 5 and symbol.isdigit()) for symbol in symbols]
    symbols = ["" if date else symbol for symbol, date in zip(symbols, dated, strict=True)]
    uses = Counter(symbols)
    full, own = [], []
    for symbol, number, stable in zip(symbols, entrez, ensembl, strict=True):
        full.append(f"{symbol}|{stable}" if symbol and stable else stable or symbol * (not symbol.isdigit()))
        own.append(full[-1] if symbol and stable and uses[symbol] > 1 else symbol or stable or number)
    final = np.array(own, object)
    steps = []
    if not names.is_empty:
        found = names.resolve(full, entrez, aliases=False)
        outright, again = set(found), np.flatnonzero(pd.isna(found) | named("ENS", full))
        # A row that reaches a gene only by an alias is another gene if the file also has that one outright.
        loose = names.resolve([full[row] for row in again], [entrez[row] for row in again])
        found[again] = np.where([symbol in outright for symbol in loose], found[again], loose)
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
    kept = int((final != "").sum())
    if kept < size:
        dates = [name for name, date, new in zip(labels.symbol or own, dated, final, strict=True) if date and not new]
        reason = "no name or id"
        if dates:
            reason += f"; {len(dates)} were turned into dates by a spreadsheet ({few(dates)}): restore them or add ids"
        steps.append(Step("unnamed genes", "genes", size, kept, reason))
    return final, steps
