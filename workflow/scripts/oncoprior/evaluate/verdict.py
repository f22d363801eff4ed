"""Did the prior help? The real model's scores against those of the same model on null priors."""

from typing import NamedTuple

import numpy as np

from oncoprior.errors import InputError
from oncoprior.evaluate.intervals import TIE, difference, overlap_factor

HELPED, HURT, UNDECIDED = "helped", "hurt", "can't be told apart"


class Verdict(NamedTuple):
    gain: float  # the real prior's mean score less the nulls' mean
    low: float
    high: float
    p_value: float
    outcome: str
    sides: int = 1  # of the p: a rank among nulls is small when the prior helps; a single null's t-test has two


class PatientNoise(NamedTuple):
    """What the luck of a single test set's patients adds to the variance, where there are no folds to show it."""

    of_gain: float  # of the real score less the nulls' mean
    between_nulls: float  # of the nulls' scores about their mean
    df: float


def judge(
    real: np.ndarray,
    nulls: np.ndarray,
    test_share: float,
    alpha: float = 0.05,
    step: float | None = None,
    patients: PatientNoise | None = None,
) -> Verdict:
    """Compare scores by fold, higher being better. Each row of `nulls` is one null prior, the same in every fold.

    A call needs both the interval and the rank among the nulls. A single null, such as no edges, is a fixed
    reference with no rank to give, so its p is the two-sided t-test's, like its interval. `step` is the most that
    one patient moves the mean score, and sets the interval's least width. A single test set needs `patients`.
    See docs/verdict.md.
    """
    real, nulls = np.asarray(real, float), np.atleast_2d(np.asarray(nulls, float))
    if not len(nulls) or nulls.shape[1:] != real.shape:
        raise InputError("The verdict needs one or more nulls, each with a score for every fold of the real model.")
    if not 0 < test_share < 1 or not 0 < alpha < 1:
        raise InputError(f"The test share ({test_share}) and alpha ({alpha}) must both lie between 0 and 1.")
    scored = np.isfinite(real) & np.isfinite(nulls).all(0)
    if scored.sum() < (1 if patients else 2):
        raise InputError("The verdict needs scores on two or more folds; add folds, or merge the smallest classes.")
    gains = real[scored] - nulls[:, scored]
    gain, by_null = float(gains.mean()), gains.mean(1)
    spread = _one_set_variance(by_null, patients) if patients else _variance(gains, test_share)
    margin, two_sided = difference(gain, *spread, step, alpha)
    if len(nulls) == 1:
        p_better = p_worse = two_sided
    else:
        p_better, p_worse = (float(1 + (sign * by_null <= TIE).sum()) / (1 + len(nulls)) for sign in (1, -1))
    outcome = UNDECIDED
    if gain > margin and p_better <= alpha:
        outcome = HELPED
    elif gain < -margin and p_worse <= alpha:
        outcome = HURT
    return Verdict(gain, gain - margin, gain + margin, p_better, outcome, 2 if len(nulls) == 1 else 1)


def _variance(gains: np.ndarray, test_share: float) -> tuple[float, float]:
    """Of the gain over a fresh null, with its degrees of freedom. `gains` is nulls x folds."""
    nulls, folds = gains.shape
    overlap = overlap_factor(folds, test_share)
    fold_part = overlap * float(gains.mean(0).var(ddof=1))
    null_part = 0.0
    if nulls > 1:
        residuals = gains - gains.mean(0) - gains.mean(1, keepdims=True) + gains.mean()
        noise = np.square(residuals).sum() / ((nulls - 1) * (folds - 1))
        # The nulls' means also vary by fold-to-fold noise, which the fold part has already counted.
        null_part = (1 + 1 / nulls) * max(0.0, float(gains.mean(1).var(ddof=1) - overlap * noise))
    return _summed(fold_part, folds - 1, null_part, nulls)


def _one_set_variance(gains: np.ndarray, patients: PatientNoise) -> tuple[float, float]:
    """As `_variance`, from each null's gain on a single test set."""
    excess = max(0.0, float(gains.var(ddof=1)) - patients.between_nulls) if len(gains) > 1 else 0.0
    return _summed(patients.of_gain, patients.df, (1 + 1 / len(gains)) * excess, len(gains))


def _summed(test_part: float, df: float, null_part: float, nulls: int) -> tuple[float, float]:
    """With Satterthwaite's degrees of freedom."""
    variance = test_part + null_part
    if variance < TIE**2:
        return 0.0, df
    return variance, variance**2 / (test_part**2 / df + null_part**2 / max(nulls - 1, 1))


def sentence(verdict: Verdict, metric: str, null_name: str, alpha: float = 0.05) -> str:
    """The verdict in plain words. `null_name` is a plural or a phrase: "random complexes", "no edges"."""
    interval = f"{100 * (1 - alpha):g}% interval {verdict.low:+.3f} to {verdict.high:+.3f}"
    direction = "worse" if verdict.gain < 0 else "better"
    difference = f"{metric} was {abs(verdict.gain):.3f} {direction} with the real prior than with {null_name}"
    if verdict.outcome == HURT:
        return f"The prior hurt: {difference} ({interval})."
    p_value = f"two-sided p = {verdict.p_value:.2g}" if verdict.sides == 2 else f"p = {verdict.p_value:.2g} for a gain"
    evidence = f"{difference} ({interval}; {p_value})."
    if verdict.outcome == HELPED:
        return f"The prior helped: {evidence}"
    caveat = "" if verdict.low <= 0 <= verdict.high else " Its rank among the nulls falls short; more nulls may decide."
    return f"The prior can't be told apart from {null_name}: {evidence}{caveat}"
