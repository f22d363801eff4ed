"""A task's out-of-fold predictions, scores and paired tests."""

import pandas as pd

from oncoprior.cohort.splits import TEST
from oncoprior.cohort.targets import stored_target
from oncoprior.evaluate.leaderboard import compare, fold_scores, summarise
from oncoprior.storage import read_by_sample, read_details, read_parquet, tagged, write_parquet, write_tsv


def evaluate_task(
    folds: dict[str, list[str]],
    splits: str,
    task: str,
    metric: str,
    predictions: str,
    table: str,
    metrics: str,
    comparisons: str,
) -> None:
    """`folds` has each model's predictions, a file for each fold."""
    parts = [tagged(read_parquet(path), model=model) for model, paths in folds.items() for path in paths]
    held = pd.concat(parts, ignore_index=True)
    tested = held[held.pop("role") == TEST]
    groups, target = read_by_sample(splits)["group"], stored_target(read_details(splits))
    test_share = len(tested) / len(parts) / len(groups)
    scores = fold_scores(tested, target)
    grouped = tested.assign(group=tested["sample"].map(groups))
    write_parquet(grouped, predictions, target=target)
    write_tsv(tested, table)
    write_parquet(tagged(summarise(grouped, scores, test_share, target), task=task), metrics)
    write_parquet(tagged(compare(scores[metric], test_share, grouped, target), task=task), comparisons)
