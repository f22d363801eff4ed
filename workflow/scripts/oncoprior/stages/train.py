"""One model on one fold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from oncoprior.cohort.splits import TRAIN
from oncoprior.models.modelling import Modelling
from oncoprior.models.registry import make_model
from oncoprior.runtime.progress import progress_folder
from oncoprior.stages.model_inputs import load_dataset, load_prior
from oncoprior.storage import write_parquet


def train_fold(
    splits: str,
    recipe: dict[str, Any],
    trials: int,
    fold: str,
    model: str,
    predictions: str,
    tables: Sequence[str] = (),
    graphs: Sequence[str] = (),
    version: str = "",
    **priors: Any,
) -> None:
    estimator = make_model(recipe["type"], **recipe["settings"])
    data = load_dataset(splits, tables, graphs, recipe.get("tables"))
    estimator.set_params(**load_prior(data, graphs, **priors))
    table, labels, validation, groups = data.fitting_rows(fold)

    files = [splits, *tables, *graphs, *priors.get("networks", []), priors.get("complexes")]
    history: list[dict[str, Any]] = []
    with progress_folder(Path(model).with_name("unfinished"), [recipe, trials, version], files) as progress:
        if trials:
            from oncoprior.search import search

            best, history = search(estimator, table, labels, validation, trials, progress / "search.db")
            estimator.set_params(**best)
        estimator.fit(table, labels, validation, groups, progress / "checkpoint.safetensors")

        held = data.plan[data.plan[fold] != TRAIN]
        predicted = Modelling.of(data.target).predict(estimator, data.table.loc[held.index])
        write_parquet(
            data.outcome.prediction_table(data.outcome.labels_in(held), held[fold], predicted),
            predictions,
            target=data.target,
            unmeasured=data.unmeasured.tolist(),
        )
        # A model that is not storable leaves only its settings, and `load_model` says so.
        estimator.to_archive().write(model, {"tables": list(data.kinds), "trials": history})
