"""Columns that are the label under another name, told apart from those that predict it well."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import xlogy
from scipy.stats import chi2

from oncoprior.cohort.features import is_unstated, text_fields
from oncoprior.cohort.kinds import TableKind
from oncoprior.cohort.ranks import MAX_CALLS, are_measured, blocks, column_means
from oncoprior.cohort.targets.outcome import Leakage
from oncoprior.sources.cells import fold
from oncoprior.sources.gene_names import GeneNames

_EXAMINED = 300
_FALSE_ALARMS = 1e-3
# The errors that a copy may make, as a share of those made by always guessing the commonest answer. ER status parts
# basal from luminal A tumours at about 0.15, so a copy of two classes, or of part of the label, must do much better.
_SLIPS_OF_TWO, _SLIPS_OF_MORE, _SLIPS_OF_PART, _SLIPS_OF_NAMESAKE = 0.06, 0.15, 0.05, 0.25
_COMMON_WORDS = {"yes", "no", "true", "false", "positive", "negative", "pos", "neg", "high", "low"}
# How many spreads apart two classes lie in a code with jitter. Y genes part the sexes by some fifteen.
_CODE_GAP, _CODE_GAP_OF_GENES = 8, 25
_BESIDE_CUT = 10
_LONE_CALLS = 3


def find_leakage(table: pd.DataFrame, kind: TableKind, labels: pd.Series, names: GeneNames) -> Leakage:
    """The fields that repeat `labels`, and the measurements that separate a class but show no sign of being copies."""
    found = Leakage({}, {}, {})
    if labels.nunique() < 2:
        return found
    classes, class_names = pd.factorize(labels)
    rows, chance = table.index.get_indexer(labels.index), _FALSE_ALARMS / table.shape[1] / len(class_names)
    # Beside two classes that hold nearly everyone, a third is no test of a field.
    two = labels.value_counts(normalize=True).iloc[:2].sum() > 0.9
    slips, of_marker = (_SLIPS_OF_TWO, _SLIPS_OF_MORE) if two else (_SLIPS_OF_MORE, _SLIPS_OF_NAMESAKE)
    own_words = {word for word in class_names.map(fold) if any(map(str.isalpha, word))} - _COMMON_WORDS
    fields = text_fields(table) if kind.has_fields else {}
    for name, (columns, cells) in fields.items():
        levels, words = pd.factorize(cells.mask(is_unstated(cells)).iloc[rows])
        namesake = len(own_words.intersection(map(fold, words))) > 1
        if _recoding_errors(levels, classes, chance, _SLIPS_OF_NAMESAKE if namesake else slips) is not None:
            found.leaks[name] = columns
        elif _recoding_errors(levels, classes, chance, of_marker) is not None:
            found.markers[name] = "the label"

    values = table.to_numpy(np.float32)
    encoded = table.columns.isin([title for columns, _ in fields.values() for title in columns])
    suspects = np.argsort(-_association(values, rows, classes), kind="stable")
    of_calls = kind.has_genes and are_measured(values[:, :: values.shape[1] // _EXAMINED + 1]).mean() < 0.5
    exact_calls = []
    for examined, position in enumerate(suspects[~encoded[suspects]]):
        if examined - len(found.leaks) >= _EXAMINED:
            break
        name, cells = table.columns[position], values[rows, position].astype(np.float64)
        levels, distinct = pd.factorize(cells)
        coded = len(distinct) <= max(MAX_CALLS, 2 * len(class_names))
        errors = _recoding_errors(levels if coded else np.minimum(levels, 0), classes, chance, slips)
        if errors is not None and coded and of_calls and (names.is_empty or name in names.known):
            # An amplification or a mutation may well mark a class, and a whole arm's genes may do so without fail.
            found.markers[name] = "the label"
            exact_calls += [name] if errors == 0 else []
        elif errors is not None:
            found.leaks[name] = [name]
        elif coded and _recoding_errors(levels, classes, chance, of_marker) is not None:
            found.markers[name] = "the label"
        elif not coded:
            gap = _CODE_GAP if not kind.has_genes and name not in names.known else _CODE_GAP_OF_GENES
            for number, low, high, errors in _separated(cells, classes, chance):
                if _is_code(low, high, gap) or _is_cut(low, high, errors):
                    found.leaks[name] = [name]
                elif errors == 0:
                    found.markers[name] = class_names[number]
    if len(exact_calls) <= _LONE_CALLS:
        found.leaks.update({name: [name] for name in exact_calls})
    markers = {name: of for name, of in found.markers.items() if name not in found.leaks}
    leaking = table.loc[:, table.columns.isin(list(found.leaks))].loc[labels.index]
    return Leakage(found.leaks, markers, _marked_classes(leaking, labels))


def repeats_label(marks: np.ndarray, labels: pd.Series) -> bool:
    """Whether a yes or no for each sample all but gives the label, or a part of it."""
    return _recoding_errors(marks.astype(int), pd.factorize(labels)[0], _FALSE_ALARMS, _SLIPS_OF_TWO) is not None


def _marked_classes(table: pd.DataFrame, labels: pd.Series) -> dict[str, str]:
    """For each column of two values, the class that the rarer one marks."""
    pairs = {name: cells for name, cells in table.items() if cells.nunique() == 2}
    return {name: labels[cells == cells.value_counts().idxmin()].mode().iloc[0] for name, cells in pairs.items()}


def _association(values: np.ndarray, rows: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The share of each column's variance, or of its gaps', that lies between classes. It picks the few to examine."""
    member = np.eye(classes.max() + 1, dtype=np.float32)[classes].T

    def between(block: np.ndarray) -> np.ndarray:
        gaps = np.isnan(block)
        centred = np.where(gaps, 0, block - column_means(block))
        centred /= np.maximum(np.abs(centred).max(0), 1e-30)
        sizes = np.maximum(member @ (~gaps).astype(np.float32), 1)
        return ((member @ centred) ** 2 / sizes).sum(0) / np.maximum((centred**2).sum(0), 1e-9)

    shares = np.empty(values.shape[1])
    for part in blocks(values.shape[1], len(rows)):
        block = values[:, part][rows]
        shares[part] = between(block)
        if (gaps := np.isnan(block)).any():
            shares[part] = np.maximum(shares[part], between(gaps.astype(np.float32)))
    return shares


def _recoding_errors(levels: np.ndarray, classes: np.ndarray, chance: float, slips: float) -> int | None:
    """How often a field errs, if it all but gives the classes, one class or a grouping of them. A blank is level -1.

    Blanks are first passed over and then read as a level, since a date of death is blank for just the living.
    """
    width = classes.max() + 1
    counts = np.bincount((levels + 1) * width + classes, minlength=(levels.max() + 2) * width).reshape(-1, width)
    readings = [counts[1:], counts, np.stack([counts[0], counts[1:].sum(0)])] if counts[0].any() else [counts[1:]]
    # Transposed, the table asks whether the label gives the field, which is then a grouping of the classes.
    parts = [counts[1:].T] if len(counts) > 2 else []
    parts += [np.column_stack([own, reading.sum(1) - own]) for reading in readings for own in reading.T]
    found = [_errors(table, chance, slips, 1) for table in readings]
    found += [_errors(table, chance, _SLIPS_OF_PART) for table in parts]
    return min((errors for errors in found if errors is not None), default=None)


def _errors(counts: np.ndarray, chance: float, slips: float, spare: int = 0) -> int | None:
    """The errors in telling the column of a contingency table from its row, if they are few beyond chance."""
    counts = counts[counts.sum(1) > 1]  # a level that is seen once cannot be wrong
    if len(counts) < 2:
        return None
    total = counts.sum()
    errors, guessing = total - counts.max(1).sum(), total - counts.sum(0).max()
    if errors > min(slips * guessing + spare, guessing / 3):
        return None
    counts = counts[:, counts.any(0)]
    g = 2 * xlogy(counts, counts * total / np.outer(counts.sum(1), counts.sum(0))).sum()
    return int(errors) if chi2.sf(g, (len(counts) - 1) * (counts.shape[1] - 1)) < chance else None


def _separated(
    cells: np.ndarray, classes: np.ndarray, chance: float
) -> Iterator[tuple[int, np.ndarray, np.ndarray, int]]:
    """Each class that one cut all but parts from the rest, with the sorted values below and above, and the errors."""
    order = np.argsort(cells)[: (~np.isnan(cells)).sum()]
    ordered = cells[order]
    cuts = np.flatnonzero(np.diff(ordered) > 0) + 1
    for number in range(classes.max() + 1):
        seen = np.cumsum(classes[order] == number)
        wrong = cuts + seen[-1] - 2 * seen[cuts - 1]
        cut = cuts[np.minimum(wrong, len(order) - wrong).argmin()]
        own = np.array([seen[cut - 1], seen[-1] - seen[cut - 1]])
        errors = _errors(np.column_stack([own, np.array([cut, len(order) - cut]) - own]), chance, _SLIPS_OF_MORE)
        if errors is not None:
            yield number, ordered[:cut], ordered[cut:], errors


def _is_code(low: np.ndarray, high: np.ndarray, gap: float) -> bool:
    """Whether the values beside a cut are two codes with a little noise. The far ends may hold other classes' codes."""
    size = min(len(low), len(high))
    lower, middle, upper = np.quantile([low[-size:], high[:size]], [0.16, 0.5, 0.84], axis=1)
    return size >= _BESIDE_CUT and middle[1] - middle[0] > gap * (upper - lower).max() / 2


def _is_cut(low: np.ndarray, high: np.ndarray, errors: int) -> bool:
    """Whether the label was made by cutting these values: they crowd at the cut, where a marker would err."""
    size = min(len(low), len(high))
    if size < 2 * _BESIDE_CUT or errors > min(size / 50, 4):
        return False
    beside = _BESIDE_CUT * (1 + errors)
    return high[beside - 1] - low[-beside] < 1.5 * np.sqrt(low.std() * high.std()) / (1 + errors)
