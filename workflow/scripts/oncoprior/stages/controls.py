"""One fold of a model, refitted on priors that lack the biology."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from oncoprior.cohort.dataset import Dataset
from oncoprior.knowledge import nulls
from oncoprior.knowledge.gene_sets import load_sets, restrict_sets
from oncoprior.knowledge.network import Network
from oncoprior.models.gincco.batch import predict_with_priors
from oncoprior.models.modelling import Modelling
from oncoprior.models.registry import make_model
from oncoprior.models.specs import model_spec
from oncoprior.runtime.progress import progress_folder
from oncoprior.stages.model_inputs import load_dataset, load_prior
from oncoprior.storage import read_details, tagged, write_parquet

# A prior's name and its test predictions.
Fit = tuple[str, pd.DataFrame]


def fit_controls(
    splits: str,
    recipe: dict[str, Any],
    null_count: int,
    tags: dict[str, str],
    predictions: str,
    tables: Sequence[str] = (),
    graphs: Sequence[str] = (),
    networks: Sequence[str] = (),
    complexes: str | None = None,
    version: str = "",
) -> None:
    """`tags["control"]` is `nulls`, or `random_N` for one each of the paper's two controls, which can take hours."""
    data = load_dataset(splits, tables, graphs, recipe.get("tables"))
    fold, number = tags["fold"], int(tags["control"].partition("_")[2] or 0)
    # A null is the same in every fold, as the real prior is.
    seeds = (
        np.random.SeedSequence(recipe["settings"]["seed"]).generate_state(null_count or number + 1).tolist()[number:]
    )
    if complexes:
        unfinished = Path(predictions).with_suffix(".unfinished")
        with progress_folder(unfinished, [recipe, seeds, version], [splits, *tables, complexes]) as progress:
            outcomes = list(_on_complexes(data, fold, recipe, complexes, seeds, not null_count, progress))
    else:
        outcomes = list(_on_networks(data, fold, recipe, load_prior(data, graphs, networks)["prior"], seeds))
    tested = data.test_rows(fold)[1]
    roles = data.plan.loc[tested.index, fold]
    parts = [
        tagged(data.outcome.prediction_table(tested, roles, predicted), prior=prior, replicate=replicate + number)
        for prior, own in groupby(outcomes, itemgetter(0))
        for replicate, (_, predicted) in enumerate(own)
    ]
    fits = tagged(pd.concat(parts, ignore_index=True), task=tags["task"], model=tags["model"])
    write_parquet(fits, predictions)


def _on_complexes(
    data: Dataset,
    fold: str,
    recipe: dict[str, Any],
    complexes: str,
    seeds: list[int],
    as_in_paper: bool,
    progress: Path,
) -> Iterator[Fit]:
    measured = data.gene_columns()
    real = restrict_sets(load_sets(complexes), measured)
    priors: Iterable[Any]
    if as_in_paper:
        names = ["RC MLP-M"] * len(seeds) + ["RC MLP-R"] * len(seeds)
        matched = data.across_tables(nulls.rc_mlp_m(real, measured, seed) for seed in seeds)
        priors = chain(matched, (nulls.rc_mlp_r(data.table.columns, seed) for seed in seeds))
    else:
        # Drawn from the genes that the clusterer could have picked: a network's genes are a better-studied lot.
        pool = measured.keys() & set(read_details(complexes)["pool"])
        bare, random = model_spec(recipe["type"]).nulls
        names = ["real", bare, *[random] * len(seeds)]
        drawn = [real, nulls.singleton_sets(real), *(nulls.matched_sets(real, pool, seed) for seed in seeds)]
        priors = data.across_tables(drawn)
    model: Any = make_model(recipe["type"], **recipe["settings"])
    fits = predict_with_priors(model, priors, *data.fitting_rows(fold)[:3], data.test_rows(fold)[0], progress)
    for name, (outputs, _) in zip(names, fits, strict=True):
        yield name, Modelling.of(data.target).from_outputs(outputs, data.labels)


def _on_networks(
    data: Dataset, fold: str, recipe: dict[str, Any], prior: Network | list[Network], seeds: list[int]
) -> Iterator[Fit]:
    rows, test, (bare, random) = data.fitting_rows(fold), data.test_rows(fold)[0], model_spec(recipe["type"]).nulls
    real = [network.restrict(data.table.columns) for network in (prior if isinstance(prior, list) else [prior])]
    rewired = ((random, [nulls.rewire(network, seed) for network in real]) for seed in seeds)
    for name, networks in chain([("real", real), (bare, list(map(nulls.without_edges, real)))], rewired):
        model = make_model(recipe["type"], **recipe["settings"], prior=networks if len(real) > 1 else networks[0])
        yield name, Modelling.of(data.target).predict(model.fit(*rows), test)
