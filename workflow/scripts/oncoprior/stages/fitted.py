"""Fitted models, read back for a job that applies them."""

from oncoprior.cohort.dataset import Dataset
from oncoprior.models.base import Model
from oncoprior.models.fusing import Fusing
from oncoprior.models.registry import read_model
from oncoprior.storage import read_details, read_parquet


def read_fitted(names: list[str], files: list[str], weights: str | None, data: Dataset) -> tuple[Model, Dataset]:
    """One model or, with `weights`, the fusion of several; and the tables that it was fitted on."""
    saved = dict(zip(names, map(read_model, files), strict=True))
    members = {name: model for name, (model, _) in saved.items()}
    data = data.only(table for _, details in saved.values() for table in details["tables"])
    if weights is None:
        return members[names[0]], data
    return Fusing.of(data.target).adopt(members, read_parquet(weights), read_details(weights)), data
