"""Clinical and other non-gene fields as numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oncoprior.audit import Step
from oncoprior.errors import InputError
from oncoprior.sources.cells import MISSING_NUMBER, few, fold, key

MAX_LEVELS = 200

_UNSTATED = r"\W*(unk|unknown|missing|none|pending|anonymous|unavailable|tbd|n\W?[ad]|not[ _]\w+|)\W*"


def encode_features(
    sheet: pd.DataFrame, source: str, columns: Sequence[str] | None = None, features: Sequence[str] | None = None
) -> tuple[pd.DataFrame, list[Step]]:
    """Numbers stay, and text becomes one column per level. With a training's `features`, encode as it did."""
    before = sheet.shape[1]
    if columns is not None:
        sheet = _select(sheet, columns, source, required=features is None)
    steps = [Step("allowed fields", "features", before, sheet.shape[1], "on the list of columns")] if columns else []
    encoded: dict[str, np.ndarray] = {}
    if features is None:
        for name, cells in sheet.items():
            encoded |= _learn(str(name), cells, source)
        reason = "text fields become one column for each level; empty fields are dropped"
    else:
        encoded = _apply(sheet, features, source)
        reason = "encoded as at training"
    if not encoded:
        wanted = "any values" if features is None else f"the model's fields, such as {few(features)}"
        raise InputError(
            f"{source} has no column with {wanted}; give a table with samples in rows and fields in columns."
        )
    steps.append(Step("encode fields", "features", sheet.shape[1], len(encoded), reason))
    return pd.DataFrame(encoded, sheet.index, dtype=np.float32), steps


def _select(sheet: pd.DataFrame, columns: Sequence[str], source: str, required: bool) -> pd.DataFrame:
    found = {name: _column(sheet, name) for name in columns}
    if required and (absent := [name for name, cells in found.items() if cells is None]):
        raise InputError(f"{source} has no column {few(absent, 5)}; correct the list of columns.")
    return pd.DataFrame({cells.name: cells for cells in found.values() if cells is not None}, sheet.index)


def _column(sheet: pd.DataFrame, name: str) -> pd.Series | None:
    alike = [name] if name in sheet else [other for other in sheet if key(other) == key(name)]
    return sheet[alike[0]] if len(alike) == 1 else None


def _numbers(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """A column's numbers, and the cells that are neither numbers nor gaps."""
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    numbers = numbers.where(numbers.abs() < np.finfo(np.float32).max)
    return numbers, cells[numbers.isna() & cells.notna() & ~cells.isin(MISSING_NUMBER)]


def _stray(name: str, words: pd.Series, source: str) -> InputError:
    return InputError(
        f"{source}: {words.iloc[0][:40]!r} for sample {words.index[0]!r} in the numeric column {name!r} is not "
        "a number; write one, leave the cell empty if the value is missing, or train with columns that omit it."
    )


def _learn(name: str, cells: pd.Series, source: str) -> dict[str, np.ndarray]:
    numbers, words = _numbers(cells)
    if words.empty and numbers.notna().any():
        return {name: numbers.to_numpy()}
    # Grades such as 1, 2, 3, X are levels. A measurement has many values, or fractions.
    if numbers.count() > len(words) and (numbers.nunique() > 12 or (numbers % 1 > 0).any()):
        raise _stray(name, words, source)
    folded = cells.map(fold, na_action="ignore")
    count = folded.nunique()
    if count > MAX_LEVELS or (count > 10 and count > 0.8 * folded.count()):
        raise InputError(
            f"{source}: column {name!r} has {count} different texts in {folded.count()} rows, like an identifier; "
            "set columns to those to use, without it."
        )
    spellings = cells.groupby(folded).agg(lambda spelled: spelled.mode().iloc[0])
    return {f"{name}={spelling}": (folded == level).to_numpy() for level, spelling in spellings.items()}


def _apply(sheet: pd.DataFrame, features: Sequence[str], source: str) -> dict[str, np.ndarray]:
    """Absent fields are left out and new levels get columns of their own, so that the caller can report both."""
    encoded: dict[str, np.ndarray] = {}
    levels: dict[str, set[str]] = {}
    folded: dict[str, pd.Series] = {}
    for feature in features:
        name, level = split_feature(feature, set(sheet))
        if (cells := _column(sheet, name)) is None:
            continue
        if level is None:
            numbers, words = _numbers(cells)
            if len(words):
                raise _stray(name, words, source)
            encoded[feature] = numbers.to_numpy()
        else:
            if name not in folded:
                folded[name] = cells.map(fold, na_action="ignore")
            levels.setdefault(name, set()).add(fold(level))
            encoded[feature] = (folded[name] == fold(level)).to_numpy()
    for name, cells in folded.items():
        for level in sorted(set(cells.dropna()) - levels[name]):
            encoded[f"{name}={level}"] = (cells == level).to_numpy()
    return encoded


def text_fields(table: pd.DataFrame) -> dict[str, tuple[list[str], pd.Series]]:
    """Undo the encoding of text: each field's columns, and each sample's level or NA."""
    titles: dict[str, list[str]] = {}
    for title in table.columns[table.columns.astype(str).str.contains("=")]:
        if table[title].isin([0, 1]).all():
            titles.setdefault(title.partition("=")[0], []).append(title)
    fields = {}
    for name, columns in titles.items():
        hot, levels = table[columns].to_numpy(), np.array([title.partition("=")[2] for title in columns])
        if hot.sum(1).max() <= 1:
            fields[name] = columns, pd.Series(levels[hot.argmax(1)], table.index, "str").where(hot.any(1))
    return fields


def is_unstated(cells: pd.Series) -> pd.Series:
    """Which cells only say that the value is not known."""
    return cells.str.fullmatch(_UNSTATED, case=False, na=False)


def split_feature(feature: str, fields: set[str]) -> tuple[str, str | None]:
    """The field and level of `name=level`. Either may itself hold an equals sign, so known fields decide."""
    if feature in fields or "=" not in feature:
        return feature, None
    cuts = [position for position, letter in enumerate(feature) if letter == "="]
    cut = next((cut for cut in reversed(cuts) if feature[:cut] in fields), cuts[0])
    return feature[:cut], feature[cut + 1 :]
