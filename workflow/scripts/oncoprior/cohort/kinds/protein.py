"""Protein abundance by gene, from mass spectrometry or antibody arrays. What was not detected stays missing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oncoprior.audit import Step
from oncoprior.cohort.kinds.base import TableKind
from oncoprior.errors import InputError

if TYPE_CHECKING:
    import numpy as np

# Logged intensities reach 40, well past the limit for RNA.
_LOG_CEILING = 64
# Where no logged value is under this but the zeros, those stand for proteins that were not detected.
_LEAST_LOGGED = 5


class Protein(TableKind):
    name = "protein"
    table_names = ("protein", "proteins", "proteome", "proteomics", "prot", "rppa")
    has_scale = True
    has_gaps = True
    max_features = 5000

    def rescale(self, values: np.ndarray, samples: list[str], scale: str, source: str) -> tuple[str, list[Step]]:
        import numpy as np

        from oncoprior.cohort.scales import to_log_scale

        scale, zeros, steps = _infer_scale(values, samples, source) if scale == "auto" else scale, values == 0, []
        floored = scale == "log" and np.fmin.reduce(values, axis=None, where=~zeros, initial=np.inf) > _LEAST_LOGGED
        if zeros.any() and (scale == "linear" or floored):
            values[zeros] = np.nan
            reason = "an intensity of 0 was not detected, and is missing"
            steps.append(Step("undetected", "values", values.size, int((~zeros).sum()), reason))
        return scale, steps + to_log_scale(values, scale, source)


def _infer_scale(values: np.ndarray, samples: list[str], source: str) -> str:
    import numpy as np

    detected, large = (np.abs(values) > 0).sum(0), (values > _LOG_CEILING).sum(0)
    if not (values % 1 > 0).any() and np.fmin.reduce(values, axis=None) >= 0 and (values == 1).any():
        return "counts"
    unlogged = large > 0.05 * detected
    # Samples of one scale can look unlike each other, but not as far as this.
    if (large > detected / 2).any() and (logged := (large == 0) & (detected >= 100)).any():
        raise InputError(
            f"{source} mixes scales: {samples[logged.argmax()]!r} looks logged, and "
            f"{samples[large.argmax()]!r} does not; set columns to a pattern for those of one unit, or set scale."
        )
    return "linear" if unlogged.sum() > (detected > 0).sum() / 2 else "log"
