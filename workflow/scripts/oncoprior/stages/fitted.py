"""Fitted models, read back for a job that applies them."""

import numpy as np

from oncoprior.models.base import Model
from oncoprior.models.fusion import LateFusion
from oncoprior.models.registry import read_model
from oncoprior.models.stacking import Stacker
from oncoprior.stages.task_data import TaskData
from oncoprior.storage import read_parquet


def read_fitted(names: list[str], files: list[str], weights: str | None, data: TaskData) -> tuple[Model, TaskData]:
    """One model or, with `weights`, the fusion of several; and the tables that it was fitted on."""
    saved = [read_model(file) for file in files]
    members = {name: model for name, (model, _) in zip(names, saved, strict=True)}
    data = data if len(saved[0][1]["tables"]) > 1 else data.first_table()
    if weights is None:
        return members[names[0]], data
    matrix = read_parquet(weights)["weight"].to_numpy().reshape(len(names), -1)
    return LateFusion().adopt(members, Stacker(matrix, np.zeros(matrix.shape[1]))), data


def load_fitted(names: list[str], files: list[str], weights: str | None, data: TaskData) -> tuple[Model, TaskData]:
    """As `read_fitted`, for a study's own test patients, who are all scored however few values they have."""
    model, data = read_fitted(names, files, weights, data)
    model.min_filled_ = np.zeros_like(model.min_filled_)
    return model, data
