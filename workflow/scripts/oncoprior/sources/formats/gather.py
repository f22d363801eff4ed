"""One table from files of one sample each."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from oncoprior.errors import InputError
from oncoprior.sources.cells import few
from oncoprior.sources.formats.base import Measurements, Source


def side_by_side(folder: Path, files: dict[str, Source], read: Callable[[Source], Measurements]) -> Measurements:
    """`read` gives one file's rows under their own ids, as `symbol` or `ensembl`. Every file must have the same."""
    first = read(next(iter(files.values())))
    ids = first.ensembl or first.symbol or []
    values = np.empty((len(files), len(ids)), np.float32)
    for row, source in enumerate(files.values()):
        path, part = source.path, read(source) if row else first
        if len(part.samples) != 1:
            raise InputError(f"{path} holds {len(part.samples)} samples; give that file itself, and not its folder.")
        own = part.ensembl or part.symbol or []
        if own == ids:
            values[row] = part.values[:, 0]
        elif len(own) == len(ids) == len(set(ids)) and set(own) == set(ids):
            values[row] = part.values[pd.Index(own).get_indexer(pd.Index(ids)), 0]
        else:
            raise InputError(
                f"{path} lists other genes than {first.path} ({len(own):,} against {len(ids):,}, with "
                f"{few(sorted(set(own) ^ set(ids)), 2)} in one only); fetch it again if it is cut short, or keep "
                "only the files of one annotation in the folder."
            )
    return replace(first, path=folder, values=np.ascontiguousarray(values.T), samples=list(files))
