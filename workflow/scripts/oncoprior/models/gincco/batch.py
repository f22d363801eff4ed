"""One GINCCo recipe on many priors, trained side by side."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.membership import Membership
from oncoprior.models.base import Rows
from oncoprior.models.gincco.model import GINCCo, fit_priors, usable_membership
from oncoprior.models.scaling import Scaler

# Weights, summed over the networks that train together. A unit's bias and head count as ten.
CHUNK_CELLS = 4_000_000
_CELLS_PER_UNIT = 10


def predict_with_priors(
    model: GINCCo,
    priors: Iterable[GeneSets | Membership],
    table: pd.DataFrame,
    labels: ArrayLike,
    validation: ArrayLike,
    test_table: pd.DataFrame,
    progress: Path | None = None,
) -> Iterator[tuple[np.ndarray, pd.Series]]:
    """For each prior, what `model` gives when fitted with that prior in place of its own.

    That is the probabilities (test rows x sorted classes), and each complex's mean absolute attribution on the test
    rows for the predicted class. `priors` is read a chunk at a time, so pass a generator of large ones. A long chunk
    saves checkpoints in the folder `progress`.
    """
    columns, codes = table.columns, np.unique(np.asarray(labels), return_inverse=True)[1]
    values = table.to_numpy(np.float32)
    scaler = Scaler.fit(values, flags=True)
    scaled = scaler.transform(values)
    test = scaler.transform(test_table.reindex(columns=columns).to_numpy(np.float32))
    held, groups = np.asarray(validation, bool), np.arange(len(table))

    def predict(chunk: list[Membership], checkpoint: Path | None) -> Iterator[tuple[np.ndarray, pd.Series]]:
        genes = sorted(set().union(*(prior.genes for prior in chunk)))
        rows = Rows(scaled.take(columns.get_indexer(genes), axis=1), codes, held, groups, checkpoint)
        for prior, weights in zip(chunk, fit_priors(model, chunk, genes, rows), strict=True):
            activities = weights.activities(test.take(columns.get_indexer(prior.genes), axis=1))
            probabilities = weights.probabilities(activities)
            attributions = weights.unit_attributions(activities, model.decide(probabilities))
            yield probabilities, pd.Series(np.abs(attributions).mean(0), prior.names)

    names = list(columns)
    for number, chunk in enumerate(_chunks(usable_membership(prior, names) for prior in priors)):
        yield from predict(chunk, progress / f"checkpoint_{number}.safetensors" if progress else None)


def _chunks(priors: Iterable[Membership]) -> Iterator[list[Membership]]:
    """Runs of priors within `CHUNK_CELLS`. A larger prior trains alone."""
    chunk: list[Membership] = []
    for prior in priors:
        grown = [*chunk, prior]
        heads = len(grown) * max(len(each.names) for each in grown) * _CELLS_PER_UNIT
        if chunk and heads + sum(each.matrix.nnz for each in grown) > CHUNK_CELLS:
            yield chunk
            grown = [prior]
        chunk = grown
    if chunk:
        yield chunk
