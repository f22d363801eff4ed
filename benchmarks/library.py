"""The Python interface at three sizes: every model's fit, prediction and explanation, and the files around them."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import oncoprior
from benchmarks.cohorts import HGNC, NETWORK, SIZES, Size, simulate, write_cohort
from benchmarks.timing import Result, in_new_process, timed
from oncoprior.knowledge.network import Network

MODELS = ["logistic", "ridge", "lasso", "svm", "xgboost", "ensemble", "mlp", "graphreg", "gincco", "x2graph"]


def run(data: Path) -> Iterator[Result]:
    names = oncoprior.GeneNames.read(data / HGNC)
    seconds, (network, _) = timed(lambda: oncoprior.read_network([data / NETWORK], "auto", names))
    yield Result("Python: read_network, BioGRID", seconds)
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            file = write_cohort(data, size, Path(scratch))[0]
            yield Result(f"Python: read_table; {size}", *in_new_process(_read, file, data))
        for name in MODELS:
            times, peak = in_new_process(_use, name, network, data, size)
            for step, seconds in times.items():
                yield Result(f"Python: {name} {step}; {size}", seconds, peak if step == "fit" else None)


def _read(file: Path, data: Path) -> float:
    names, read_table = oncoprior.GeneNames.read(data / HGNC), oncoprior.read_table
    return timed(lambda: read_table(file, names))[0]


def _use(name: str, network: Network, data: Path, size: Size) -> dict[str, float]:
    """A tenth of the patients are predicted and explained, as in one fold of ten."""
    table, labels = simulate(data, size)
    # The workflow gives XGBoost this limit on expression.
    settings: dict[str, object] = {"max_features": 5000} if name == "xgboost" else {}
    if name in ("graphreg", "x2graph"):
        settings["prior"] = network
    if name == "gincco":
        settings["prior"] = oncoprior.find_complexes(network.restrict(table.columns), "dpclus")
    model, new = oncoprior.make_model(name, **settings), table[: size.patients // 10]
    times = {"fit": timed(lambda: model.fit(table, labels))[0]}
    times["predict"], calls = timed(lambda: model.predict(new))
    if np.mean(calls == labels[new.index]) <= labels.value_counts(normalize=True).max():
        raise AssertionError(f"{name} did not learn the cohort of {size}")
    return times | ({"attribute": timed(lambda: model.attribute(new, calls))[0]} if model.can_explain else {})
