"""The scores of fits on null priors and on outside cohorts. They are jobs apart, so a new metric refits nothing."""

from oncoprior.cohort.targets import stored_target
from oncoprior.evaluate.bootstrap import bootstrap
from oncoprior.evaluate.controls import score_fits
from oncoprior.storage import read_by_sample, read_details, read_parquet, tagged, write_parquet


def score_controls(predictions: str, splits: str, scores: str) -> None:
    target = stored_target(read_details(splits))
    write_parquet(score_fits(read_parquet(predictions), read_by_sample(splits), target), scores)


def score_external(predictions: str, tags: dict[str, str], metrics: str) -> None:
    details = read_details(predictions)
    scores = bootstrap(read_parquet(predictions), stored_target(details)).assign(**details["counts"])
    write_parquet(tagged(scores, **tags), metrics)
