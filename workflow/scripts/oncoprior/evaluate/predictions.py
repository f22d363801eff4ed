"""The prediction table that every model writes: sample, fold, role, label, call, and `p:<class>` for each class."""

import numpy as np
import pandas as pd

_PREFIX = "p:"


def probability_columns(probabilities: np.ndarray, classes: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(probabilities, columns=[f"{_PREFIX}{name}" for name in classes], dtype=float)


def prediction_table(
    labels: pd.Series, roles: pd.Series, classes: np.ndarray, probabilities: np.ndarray, calls: np.ndarray
) -> pd.DataFrame:
    """`roles` is named after its fold, and `calls` are positions in `classes`."""
    facts = {"sample": labels.index, "fold": roles.name, "role": roles.to_numpy(), "label": labels.to_numpy()}
    return pd.DataFrame(facts | {"call": classes[calls]}).join(probability_columns(probabilities, classes))


def classes_and_probabilities(predictions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    columns = [column for column in predictions if column.startswith(_PREFIX)]
    return np.array([column.removeprefix(_PREFIX) for column in columns], object), predictions[columns].to_numpy()
