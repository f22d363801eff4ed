"""Late fusion of one fold, from its members' predictions."""

from typing import Any

import numpy as np
import pandas as pd

from oncoprior.cohort.splits import VALIDATION
from oncoprior.cohort.targets.classes.predictions import as_positions
from oncoprior.evaluate.predictions import classes_and_probabilities, prediction_table
from oncoprior.models.fusion import LateFusion
from oncoprior.models.registry import make_model
from oncoprior.storage import read_details, read_parquet, tagged, write_parquet


def fuse_fold(
    members: dict[str, str], settings: dict[str, Any], tags: dict[str, str], weights: str, predictions: str
) -> None:
    tables = [read_parquet(path) for path in members.values()]
    first = tables[0].set_index("sample")
    classes, labels = classes_and_probabilities(first)[0], as_positions(first)[0]
    outputs = np.stack([classes_and_probabilities(table)[1] for table in tables])
    validation = (first["role"] == VALIDATION).to_numpy()
    fusion = make_model("fusion", **settings)
    assert isinstance(fusion, LateFusion)
    present = np.array([~first.index.isin(read_details(path)["unmeasured"]) for path in members.values()])
    fusion.weigh(members, outputs[:, validation], labels[validation], present[:, validation])
    fused, roles = fusion.combine(outputs, present), first["role"].rename(tags["fold"])
    write_parquet(prediction_table(first["label"], roles, classes, fused, fused.argmax(1)), predictions)
    matrix = pd.DataFrame(fusion.weights_, pd.Index(list(members), name="member"), pd.Index(classes, name="class"))
    listed = tagged(matrix.stack().rename("weight").reset_index(), **tags)
    write_parquet(listed, weights, tables=fusion.tables, partial=fusion.partial_)
