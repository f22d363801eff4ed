"""One model on one fold."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from oncoprior.cohort.splits import TRAIN
from oncoprior.evaluate.predictions import prediction_table
from oncoprior.models.registry import make_model
from oncoprior.stages.task_data import TaskData, with_prior
from oncoprior.storage import write_parquet
from oncoprior.study.code_version import code_version


def train_fold(
    splits: str,
    recipe: dict[str, Any],
    trials: int,
    fold: str,
    model: str,
    predictions: str,
    tables: Sequence[str] = (),
    graphs: Sequence[str] = (),
    **priors: Any,
) -> None:
    if graphs:
        priors["networks"] = graphs[:1]
    data, prior = with_prior(TaskData.load(splits, tables, graphs), **priors)
    estimator = make_model(recipe["type"], **recipe["settings"], **prior)
    table, labels, validation, groups = data.fitting_rows(fold)

    # Snakemake deletes a job's outputs before it starts, so progress lies beside them, named after what it rests on.
    files = [splits, *tables, *graphs, *priors.get("networks", []), priors.get("complexes")]
    basis = [
        recipe,
        code_version(type(estimator).__module__),
        [Path(file).stat().st_mtime_ns for file in files if file],
    ]
    unfinished = Path(model).with_name("unfinished")
    progress = unfinished / hashlib.sha256(repr(basis).encode()).hexdigest()[:16]
    progress.mkdir(parents=True, exist_ok=True)

    history: list[dict[str, Any]] = []
    if trials:
        from oncoprior.search import search

        best, history = search(estimator, table, labels, validation, trials, progress / f"search_{trials}.db")
        estimator.set_params(**best)
    estimator.fit(table, labels, validation, groups, progress / f"checkpoint_{trials}.safetensors")

    held = data.plan[data.plan[fold] != TRAIN]
    probabilities = estimator.predict_proba(data.table.loc[held.index])
    calls = estimator.decide(probabilities)
    write_parquet(prediction_table(held["label"], held[fold], estimator.classes_, probabilities, calls), predictions)
    estimator.save(model, tables=list(data.kinds), trials=history)
    shutil.rmtree(unfinished)
