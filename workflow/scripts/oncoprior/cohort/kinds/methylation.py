"""DNA methylation by gene, as the mean beta value of its probes."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from oncoprior.audit import Step
from oncoprior.cohort.kinds.base import TableKind
from oncoprior.errors import InputError

if TYPE_CHECKING:
    import numpy as np

    from oncoprior.cohort.reading import ReadOptions, Table
    from oncoprior.sources.formats.base import Measurements
    from oncoprior.sources.table_file import TableFile

# Somewhat more than there are genes. A whole array would take twenty times the memory and time in every job.
MOST_PROBES = 60_000
_PROBE = re.compile(r"cg\d{8}")
_TO_GENES = "set probes to the array's manifest (--probes FILE), which makes genes of them"
_CONVERSIONS = {
    "percent": "percentages become beta values",
    "centred": "beta values that were centred on zero, as Xena's older ones are, get their 0.5 back",
    "M": "M-values become beta values, as 2^M / (1 + 2^M)",
}


class Methylation(TableKind):
    name = "methylation"
    table_names = ("methylation", "meth", "methyl", "methylome", "dnam", "beta", "betas")
    has_scale = True
    has_gaps = True
    max_features = 5000
    merge_rule = "a gene's probes become their mean in each sample"

    def read(self, file: TableFile, options: ReadOptions) -> Table:
        # Refused from the top of the file, since a whole array takes minutes to read.
        for labels in (file.header[1:], *list(zip(*file.preview, strict=True))[:2]):
            are_probes = 2 * sum(bool(_PROBE.match(label)) for label in labels) > len(labels)
            if are_probes and options.ids == "auto" and not options.platform:
                raise InputError(
                    f"{file.path} has probe ids in place of genes; {_TO_GENES}. "
                    f"To keep up to {MOST_PROBES:,} probes as they are, set ids to as_is."
                )
        return self._narrow(super().read(file, options), str(file.path), options)

    def take(self, measured: Measurements, options: ReadOptions) -> Table:
        return self._narrow(super().take(measured, options), str(measured.path), options)

    def _narrow(self, table: Table, source: str, options: ReadOptions) -> Table:
        if (count := table.values.shape[1]) > MOST_PROBES and options.features is None:
            raise InputError(
                f"{source} has {count:,} probes, over the limit of {MOST_PROBES:,}; leave out ids, and {_TO_GENES}."
            )
        return table

    def rescale(self, values: np.ndarray, samples: list[str], scale: str, source: str) -> tuple[str, list[Step]]:
        import numpy as np
        from scipy.special import expit

        if scale in ("none", "zscore"):
            return scale, []
        unit = "M" if scale == "log" else _infer_unit(values, source)
        if unit == "percent":
            values /= 100
        elif unit == "centred":
            values += 0.5
        elif unit == "M":
            expit(np.multiply(values, np.log(2, dtype=np.float32), out=values), out=values)
        return unit, [Step("scale", "rows", len(values), len(values), _CONVERSIONS[unit])] if unit != "beta" else []


def _infer_unit(values: np.ndarray, source: str) -> str:
    import numpy as np

    some = values[:: len(values) // 20_000 + 1]
    # Normalising may push a few values past their bounds.
    low, high = np.nanquantile(some, [0.001, 0.999])
    if low > -0.1 and high < 1.1:
        return "beta"
    if low >= -0.5 and high <= 0.5:
        return "centred"
    if low >= 0 and 20 < high <= 100:
        return "percent"
    # Most probes are nearly all methylated or not at all, whereas z-scores crowd round zero.
    if -30 < low < 0 and high < 30 and np.nanmedian(np.abs(some)) > 1.2:
        return "M"
    raise InputError(
        f"{source} has values from {low:.3g} to {high:.3g}, which are not beta values, from 0 to 1; "
        "set scale to log if they are M-values, or to none to use them as they are."
    )
