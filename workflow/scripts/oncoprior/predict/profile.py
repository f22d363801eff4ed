"""What a training table looked like, so that data from another scale or platform is noticed, or adapted."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from oncoprior.errors import InputError
from oncoprior.models.scaling import Scaler

MIN_COHORT = 20

_PROBES = 3000


@dataclass(frozen=True)
class Profile:
    """Each gene's mean and spread, and how far from them the training patients strayed.

    `limits` bounds a patient's median z-score and the width of the middle half of their z-scores. `class_shift` is the
    median distance, over genes, between the most unusual class and the whole cohort.
    """

    genes: list[str]
    mean: np.ndarray
    spread: np.ndarray
    limits: np.ndarray
    class_shift: float

    @classmethod
    def of(cls, table: pd.DataFrame, labels: pd.Series | None = None) -> Self:
        scaler = Scaler.fit(table.to_numpy())
        spread = np.where(scaler.high > scaler.low, scaler.spread, np.nan)
        bare = cls(list(table.columns), scaler.mean, spread, np.empty(0), 0.0)
        scores = bare.z_scores(table)
        low, high = np.nanquantile(_shape(scores), [0.002, 0.998], axis=0)
        margin = (high - low) / 2
        limits = np.array([[low[0] - margin[0], low[1] / 2], high + margin])
        shift = 0.0 if labels is None else scores.groupby(labels).mean().abs().median(axis=1).max()
        return cls(bare.genes, bare.mean, spread, limits, float(shift))

    def unlike(self, scores: pd.DataFrame) -> np.ndarray:
        """Which patients, each taken alone, lie far outside the training patients."""
        shape = _shape(scores)
        return ((shape < self.limits[0]) | (shape > self.limits[1])).any(1)

    def shifted(self, scores: pd.DataFrame) -> bool:
        """Whether the patients together sit further off than any mix of the training classes would."""
        distance = scores.mean().abs().median()
        return bool(distance > 1.25 * self.class_shift + 0.15 + 2 / np.sqrt(len(scores)))

    def adapt(self, table: pd.DataFrame) -> pd.DataFrame:
        """Give each gene, over these patients, its training mean and spread."""
        if len(table) < MIN_COHORT:
            raise InputError(f"Adapting needs a cohort of {MIN_COHORT} or more, not {len(table)}; add patients.")
        values = table.reindex(columns=self.genes).to_numpy(np.float32)
        adapted = Scaler.fit(values).transform(values)
        adapted *= np.nan_to_num(self.spread)
        adapted += self.mean
        adapted[np.isnan(values)] = np.nan
        return pd.DataFrame(adapted, table.index, self.genes, copy=False)

    def z_scores(self, table: pd.DataFrame) -> pd.DataFrame:
        """Of some thousand evenly spaced genes, which is enough to tell a platform."""
        probes = slice(None, None, max(1, len(self.genes) // _PROBES))
        return (table.reindex(columns=self.genes[probes]) - self.mean[probes]) / self.spread[probes]

    def to_json(self) -> dict[str, Any]:
        return {name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in vars(self).items()}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Self:
        mean, spread, limits = (np.array(value[name], np.float32) for name in ("mean", "spread", "limits"))
        return cls(value["genes"], mean, spread, limits, value["class_shift"])


def rounded(values: np.ndarray) -> list[Any]:
    """To four digits, since a model's header holds them as text."""
    exact = values.astype(float)
    unit = 10.0 ** (3 - np.floor(np.log10(np.abs(exact), where=exact != 0, out=np.zeros_like(exact))))
    return (np.round(exact * unit) / unit).tolist()


def _shape(scores: pd.DataFrame) -> np.ndarray:
    lower, median, upper = scores.quantile([0.25, 0.5, 0.75], axis=1).to_numpy()
    return np.stack([median, upper - lower], axis=1)
