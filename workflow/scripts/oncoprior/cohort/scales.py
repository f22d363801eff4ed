"""The units of an expression table, and how each sample is brought to a log scale by itself."""

from collections import Counter

import numpy as np

from oncoprior.audit import WARNING, Step
from oncoprior.errors import InputError
from oncoprior.sources.cells import few

SCALES = ("counts", "linear", "log", "zscore", "none")
DESCRIPTIONS = {"counts": "counts become log2(CPM + 1)", "linear": "linear values become log2(x + 1)"}

# A log2 value over this would be a billion in linear units.
LOG_CEILING = 30
_LINEAR_SHARE = 0.002
_VOTERS = 200
# On fewer genes, samples of one scale can look unlike each other.
_MIN_GENES = 100


def infer_scale(values: np.ndarray, samples: list[str], source: str) -> str:
    """The scale of genes x samples. Each sample is judged alone, so one patient reads as a cohort does."""
    voters = np.unique(np.linspace(0, len(samples) - 1, _VOTERS).astype(int))
    votes = {samples[voter]: _sample_scale(own) for voter, own in zip(voters, values.take(voters, 1).T, strict=True)}
    tally = Counter(vote for vote in votes.values() if vote)
    if not tally:
        return "log"
    scale, count = tally.most_common(1)[0]
    if scale == "unclear":
        raise InputError(
            f"{source} has large values on both sides of zero; set scale to linear to raise the negative ones to zero "
            "and take logs, or to none to keep them as they are."
        )
    unlogged = tally["counts"] + tally["linear"]
    if min(unlogged, tally.total() - unlogged) > 0.1 * tally.total() and len(values) >= _MIN_GENES:
        odd = next(name for name, vote in votes.items() if vote and (vote in DESCRIPTIONS) != (scale in DESCRIPTIONS))
        raise InputError(
            f"{source} mixes scales: {count} samples look like {scale} but {odd!r} like {votes[odd]}; "
            "set columns to a pattern for those of one unit, or set scale."
        )
    return "linear" if scale == "counts" and np.fmin.reduce(values, axis=None) < 0 else scale


def stray_samples(values: np.ndarray, samples: list[str], scale: str) -> list[Step]:
    """A warning of the samples that look unlogged in a logged table, or the reverse, however few they are."""
    if len(values) < _MIN_GENES:
        return []
    unlogged = scale in DESCRIPTIONS
    # Counting large values clears nearly every sample at a fraction of the cost of judging it.
    large = sum((values[start : start + 256] > LOG_CEILING).sum(0) for start in range(0, len(values), 256))
    suspects = np.flatnonzero(large < max(2, _LINEAR_SHARE * len(values)) if unlogged else large)
    votes = {samples[suspect]: _sample_scale(values[:, suspect]) for suspect in suspects}
    odd = [name for name, vote in votes.items() if vote and (vote in DESCRIPTIONS) != unlogged]
    reason = (
        f"the table is read as {scale}, but {len(odd)} of its samples look "
        f"{'logged' if unlogged else 'unlogged'}; remove these, or bring them to the same unit"
    )
    return (
        [Step("mixed scales", "samples", len(samples), len(samples), reason, WARNING, examples=few(odd))] if odd else []
    )


def _sample_scale(values: np.ndarray) -> str | None:
    values = values[~np.isnan(values)]
    if not values.any():
        return None
    negative, large = (values < 0).mean(), (values > LOG_CEILING).sum()
    if negative > 0.1:
        low, median, high = np.sort(values)[len(values) * np.arange(1, 4) // 4]
        if abs(median) < 1.5 and high - low < 3:
            return "zscore"
    whole = not negative and (values == np.rint(values)).all()
    # A few wild cells in logged data must not make it linear.
    if large < max(2, _LINEAR_SHARE * len(values)) and not (large and (whole or len(values) < 5)):
        return "log"
    # Subtracting the background leaves some intensities below zero, whereas centring leaves half of them there.
    if negative > 0.05 and large <= 0.05 * len(values):
        return "log"
    if negative:
        return "unclear" if negative > 0.4 else "linear"
    return "counts" if whole or _are_estimated_counts(values) else "linear"


def _are_estimated_counts(values: np.ndarray) -> bool:
    """RSEM and Salmon give a fraction only to genes that share reads, whereas normalising leaves hardly any whole."""
    # The lowest value may be a floor or a pseudocount, and large values may be rounded.
    small = values[(values > values.min()) & (values < 100)]
    return len(small) >= 50 and bool((small == np.rint(small)).mean() > 1 / 3)


def to_log_scale(values: np.ndarray, scale: str, source: str) -> list[Step]:
    """Transform genes x samples in place."""
    if scale not in DESCRIPTIONS:
        return []
    reason = DESCRIPTIONS[scale]
    if np.fmin.reduce(values, axis=None) < 0:
        if (small := np.fmax.reduce(values, axis=None) <= LOG_CEILING) or scale == "counts":
            advice = "set scale to log or zscore" if small else "set scale to linear"
            raise InputError(f"{source} has negative values, so it cannot be on the scale {scale}; {advice}.")
        reason += f", once {(values < 0).sum():,} negative ones are raised to zero"
        np.maximum(values, 0, out=values)
    if scale == "counts":
        library = np.sum(values, axis=0, dtype=np.float64, where=~np.isnan(values))
        values *= (1e6 / np.where(library > 0, library, 1)).astype(np.float32)
    values += 1
    np.log2(values, out=values)
    return [Step("scale", "genes", len(values), len(values), reason)]


def sum_logged(rows: np.ndarray) -> np.ndarray:
    """The log2(x + 1) that the sum of several rows has, from their own."""
    total = np.nansum(np.exp2(rows, dtype=np.float64) - 1, axis=0)
    return np.where(np.isnan(rows).all(0), np.nan, np.log2(total + 1))
