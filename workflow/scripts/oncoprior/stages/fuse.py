"""Late fusion of one fold, from its members' predictions."""

from typing import Any

import numpy as np

from oncoprior.cohort.splits import VALIDATION
from oncoprior.cohort.targets import stored_target
from oncoprior.cohort.targets.outcome import Outcome
from oncoprior.models.fusing import Fusing
from oncoprior.storage import read_details, read_parquet, tagged, write_parquet


def fuse_fold(
    members: dict[str, str], settings: dict[str, Any], tags: dict[str, str], weights: str, predictions: str
) -> None:
    tables = {name: read_parquet(path).set_index("sample") for name, path in members.items()}
    first, details = next(iter(tables.values())), [read_details(path) for path in members.values()]
    target, roles = stored_target(details[0]), first["role"].rename(tags["fold"])
    present = np.array([~first.index.isin(own["unmeasured"]) for own in details])
    outcome = Outcome.of(target)
    fused = Fusing.of(target).fuse(tables, (roles == VALIDATION).to_numpy(), present, settings)
    write_parquet(
        outcome.prediction_table(outcome.labels_in(first), roles, fused.predicted), predictions, target=target
    )
    write_parquet(tagged(fused.weights, **tags), weights, **fused.details)
