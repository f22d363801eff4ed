"""Training on one cohort and predicting another, on the genes and labels that they share."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from oncoprior.cohort.duplicates import duplicate_pairs
from oncoprior.cohort.kinds import TableKind, table_kind
from oncoprior.cohort.splits import FINAL, TEST
from oncoprior.errors import InputError
from oncoprior.models.modelling import Modelling
from oncoprior.models.registry import make_model
from oncoprior.predict.profile import Profile
from oncoprior.stages.model_inputs import load_dataset, load_prior
from oncoprior.storage import read_by_sample, read_details, read_matrix, write_parquet, write_tsv


def validate_externally(
    splits: str,
    tables: list[str],
    test_splits: str,
    test_tables: list[str],
    recipe: dict[str, Any],
    tags: dict[str, str],
    predictions: str,
    table: str,
    graphs: Sequence[str] = (),
    **priors: Any,
) -> None:
    if len(tables) > 1 or len(test_tables) > 1:
        raise InputError(f"External validation {tags['validation']!r} names a task with several tables; use one each.")
    data, outside, test_plan = load_dataset(splits, tables), read_matrix(test_tables[0]), read_by_sample(test_splits)
    outcome = data.outcome
    overlap = outcome.overlap(data.labels, outcome.labels_in(test_plan))
    labels = outcome.labels_in(test_plan).loc[overlap.outside]
    genes = data.table.columns.intersection(outside.columns.difference(read_details(test_splits)["excluded"]))
    counts = {"genes": len(genes)} | overlap.counts
    if genes.empty or outcome.strata(labels).nunique() < 2:
        shared = " and ".join(f"{count} {what}" for what, count in counts.items())
        advice = ", and ".join([*overlap.advice, "use tables of the same genes"])
        raise InputError(f"The tasks of {tags['validation']!r} share {shared}; {advice}.")
    # Each cohort is standardised as a whole, without its labels, so that the platforms meet. Calls have no scale.
    as_read, training = outside.loc[labels.index, genes], data.table[genes]
    kind = table_kind(*data.kinds.values())
    outside = outside[genes] if kind.has_burden else Profile.of(training).adapt(outside[genes])
    # Adapting unmasks a copy in other units, but hides one whose calls were equal as they were read.
    seen = _seen_in_training(outside.loc[labels.index], training, kind).union(_repeated(as_read, training, kind))
    if outcome.strata(labels := labels.drop(seen)).nunique() < 2:
        raise InputError(f"The tasks of {tags['validation']!r} hold the same patients; use two distinct cohorts.")
    outside = outside.loc[labels.index]
    # The whole tables were needed to adapt the cohort and find repeated patients. A graph model trains on its graphs.
    data = load_dataset(splits, tables, graphs) if graphs else data
    data = data.subset(overlap.training, genes[genes.isin(data.table.columns)])
    prior = load_prior(data, graphs, **priors)
    model = make_model(recipe["type"], **recipe["settings"], **prior).fit(*data.fitting_rows(FINAL))
    roles = pd.Series(TEST, labels.index, name="external")
    tested = outcome.prediction_table(labels, roles, Modelling.of(data.target).predict(model, outside))
    write_tsv(tested.drop(columns=["fold", "role"]), table)
    grouped = tested.assign(group=test_plan.loc[labels.index, "group"].to_numpy())
    counts |= {"samples": len(labels), "seen_in_training": len(seen)}
    write_parquet(grouped, predictions, target=data.target, counts=counts)


def _seen_in_training(outside: pd.DataFrame, training: pd.DataFrame, kind: TableKind) -> pd.Index:
    """The samples that repeat a training sample's values, or its id.

    Ids count unless their values show that the cohorts merely number their patients alike.
    """
    shared, mean, spread = outside.index.intersection(training.index), training.mean(), training.std()
    products = (outside.loc[shared] - mean) * (training.loc[shared] - mean) / spread**2
    renamed = _repeated(outside, training, kind)
    return renamed.union(shared) if products.mean().median() > 0.2 else renamed


def _repeated(outside: pd.DataFrame, training: pd.DataFrame, kind: TableKind) -> pd.Index:
    both = kind.identifying(pd.concat([outside, training], ignore_index=True))
    pairs = [sorted(map(int, pair)) for pair in duplicate_pairs(both)]
    return outside.index[[first for first, second in pairs if first < len(outside) <= second]].unique()
