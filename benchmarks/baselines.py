"""Baselines and explanations beside the obvious way to get them, on a simulated cohort of the papers' size."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from captum.attr import IntegratedGradients
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.cohorts import SIZES, simulate
from benchmarks.timing import Result, timed
from oncoprior import make_model
from oncoprior.models.linear import Lasso, Logistic

SIZE, EXPLAINED = SIZES[1], 20


def run(data: Path) -> Iterator[Result]:
    table, labels = simulate(data, SIZE)
    held = np.arange(len(table)) % 8 == 0
    logistic = LogisticRegression(class_weight="balanced", tol=1e-3, max_iter=200, warm_start=True)
    lasso = LogisticRegression(l1_ratio=1, solver="liblinear", tol=1e-2)
    peers = {
        "logistic": (logistic, [{"C": freedom / SIZE.genes} for freedom in Logistic.path]),
        "ridge": (RidgeClassifier(class_weight="balanced"), [{"alpha": SIZE.genes / step} for step in Logistic.path]),
        "lasso": (OneVsRestClassifier(lasso), [{"estimator__C": step / 10} for step in Lasso.path]),
        "svm": (SVC(class_weight="balanced"), [{}]),
    }

    def fit_ours(name: str) -> object:
        return make_model(name).fit(table, labels, held).predict(table[held])

    def fit_peer(name: str) -> object:
        scaled, (peer, path) = StandardScaler().fit_transform(table.to_numpy()), peers[name]
        return [peer.set_params(**step).fit(scaled[~held], labels[~held]).predict(scaled[held]) for step in path]

    for name in peers:
        ours, theirs = timed(fit_ours, name)[0], timed(fit_peer, name)[0]
        yield Result(f"{name}, fit and validation, {SIZE} (simulated)", ours, None, "scikit-learn", theirs)

    model, patients = make_model("mlp").fit(table, labels, held), table[:EXPLAINED]
    seconds, found = timed(model.attribute, patients, [model.classes_[0]] * EXPLAINED)
    first, bias, head, _ = map(torch.from_numpy, vars(model.weights_).values())
    peer = IntegratedGradients(lambda rows: (rows @ first.T + bias).relu() @ (head[0] - head.mean(0)))
    peer_seconds, expected = timed(peer.attribute, torch.from_numpy(model.scaler_.transform(patients.to_numpy())))
    np.testing.assert_allclose(found, expected, atol=0.02 * expected.abs().max())
    yield Result(f"Integrated Gradients, MLP, {EXPLAINED} patients", seconds, None, "captum", peer_seconds)
