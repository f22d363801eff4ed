"""What a caller gives a model, matched by name to what the model knows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from oncoprior.errors import InputError

Features: TypeAlias = pd.DataFrame | ArrayLike  # samples x features

NUMBERS: dict[str, Any] = {"dtype": np.float32, "ensure_all_finite": "allow-nan"}


@contextmanager
def as_input_error() -> Iterator[None]:
    """scikit-learn's refusals, in one line and without the patients' values that some of them print."""
    try:
        yield
    except ValueError as error:
        first, *others = str(error).splitlines()
        raise InputError(" ".join([first, *(line for line in others if line[:1].isupper())])) from None


def numbers(frame: pd.DataFrame) -> np.ndarray:
    # Converted first, since scikit-learn would inspect each of 20,000 columns in Python.
    try:
        values = frame.to_numpy(np.float32)
    except (TypeError, ValueError):
        with as_input_error():
            values = frame.to_numpy(np.float32, na_value=np.nan)
    with as_input_error():
        return check_array(values, input_name="X", **NUMBERS)


def respell(columns: pd.Index, features: Sequence[Any]) -> pd.Index:
    """`columns`, with those that differ from one absent feature only by case or padding spelled as that feature."""
    # As objects, since pandas looks its own strings up one by one.
    known = pd.Index(features, object)
    absent = known[~known.isin(columns.astype(object))]
    if absent.empty:
        return columns
    folded = pd.Series(absent, [_fold(name) for name in absent])
    spelling, exact = folded[~folded.index.duplicated(keep=False)].to_dict(), set(features)
    return pd.Index([name if name in exact else spelling.get(_fold(name), name) for name in columns], object)


def _fold(name: object) -> str:
    return str(name).strip().upper()


def select(frame: pd.DataFrame, features: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
    """Samples x `features`, NaN where the frame lacks one; and which of them it has."""
    wanted, columns = pd.Index(features, object), frame.columns.astype(object)
    if columns.is_unique and columns.equals(wanted):
        return numbers(frame), np.ones(len(wanted), bool)
    columns = respell(columns, features)
    used = columns.isin(wanted)
    if len(repeated := columns[used & columns.duplicated()]):
        raise InputError(f"The table has several columns for {repeated[0]!r}; keep one, or take their mean.")
    frame = frame.loc[:, used].set_axis(columns[used], axis=1)
    return numbers(frame.reindex(columns=wanted)), wanted.isin(columns)


def row_names(table: Features, rows: int) -> pd.Index:
    return table.index if isinstance(table, pd.DataFrame) else pd.RangeIndex(rows)


def per_row(values: Any, table: Features, rows: int, what: str) -> np.ndarray:
    """One value for each of the table's rows, none missing. A Series goes by its index where the table has one."""
    if isinstance(table, pd.DataFrame) and isinstance(values, pd.Series | pd.DataFrame):
        values = _aligned(values, table.index, what)
    # A list is read as objects, or a NaN among words would become the word "nan".
    with as_input_error():
        given = np.array(values, object) if isinstance(values, list | tuple) else np.asarray(values)
        given = column_or_1d(given, warn=True)
    cells = pd.Series(given, dtype=object)
    if len(cells) != rows:
        raise InputError(f"The table has {rows} rows, but there are {len(cells)} {what}; give one for each row.")
    missing = cells.isna().to_numpy() | [isinstance(cell, str) and not cell.strip() for cell in cells]
    if missing.any():
        raise InputError(
            f"{missing.sum()} of the {rows} {what} are missing, such as that of row "
            f"{row_names(table, rows)[missing].tolist()[0]!r}; fill them in, or leave those rows out."
        )
    return np.asarray(cells.infer_objects()) if given.dtype == object else given


def _aligned(values: pd.Series | pd.DataFrame, samples: pd.Index, what: str) -> pd.Series | pd.DataFrame:
    if values.index.equals(samples):
        return values
    advice = "index both by sample, or pass .to_numpy() if they are in the table's order"
    if values.index.has_duplicates:
        raise InputError(f"The index of the {what} repeats a sample and differs from the table's; {advice}.")
    if len(lacking := samples[~samples.isin(values.index)]):
        raise InputError(
            f"The index of the {what} lacks {len(lacking)} of the table's {len(samples)} rows, "
            f"such as {lacking.tolist()[0]!r}; {advice}."
        )
    return values.reindex(samples)


def encode_labels(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each label's position among them."""
    if labels.dtype == object and len({isinstance(label, str) for label in labels}) > 1:
        raise InputError("The labels mix words and numbers; write them all as words.")
    with as_input_error():
        check_classification_targets(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise InputError("The labels hold one class only; give samples of two or more classes.")
    return classes, codes


def validation_mask(marks: np.ndarray, labels: np.ndarray) -> np.ndarray:
    if not np.isin(marks, [0, 1]).all():
        raise InputError("The validation marks are not all True or False; mark each row, rather than list some.")
    held = marks.astype(bool)
    if untrained := set(labels.tolist()) - set(labels[~held].tolist()):
        raise InputError(f"Every row of class {min(untrained)!r} is marked for validation; leave some for training.")
    return held
