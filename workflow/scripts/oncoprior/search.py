"""Random search over a model's settings, scored on validation rows."""

from pathlib import Path
from typing import Any

import numpy as np
import optuna
import pandas as pd
from scipy.stats import mannwhitneyu
from sklearn.base import clone

from oncoprior.models.base import Model


def search(
    model: Model,
    table: pd.DataFrame,
    labels: pd.Series,
    validation: np.ndarray,
    trials: int,
    database: Path | None = None,
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The settings with the best validation macro AUC, and every trial. The first trial is `model` as it stands.

    Finished trials stay in `database`, so an interrupted search goes on, and draws the same settings.
    """
    if not model.spec().searched:
        return {}, []
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    storage = f"sqlite:///{database}" if database else None
    study = optuna.create_study(study_name="search", storage=storage, direction="maximize", load_if_exists=True)
    finished = [optuna.trial.TrialState.COMPLETE]
    for number in range(len(study.get_trials(states=finished)), trials):
        study.sampler = optuna.samplers.RandomSampler(
            int(np.random.SeedSequence([model.seed, number]).generate_state(1)[0])
        )
        trial = study.ask()
        settings = type(model).search_space(trial) if number else {}
        trial.set_user_attr("settings", settings)
        fitted = clone(model).set_params(**settings).fit(table, labels, validation)
        truth = pd.Index(fitted.classes_).get_indexer(labels[validation])
        probabilities = fitted.predict_proba(table[validation], check_coverage=False).astype(float)
        study.tell(trial, _macro_auc(truth, probabilities))
    history = [
        {"settings": trial.user_attrs["settings"], "macro_auc": trial.value}
        for trial in study.get_trials(states=finished)
    ]
    return max(history, key=lambda entry: entry["macro_auc"])["settings"], history


def _macro_auc(labels: np.ndarray, probabilities: np.ndarray) -> float:
    """Kept apart from the reported metrics, so that a change to those trains nothing anew. One class scores 0."""
    pairs = [(probabilities[labels == own, own], probabilities[labels != own, own]) for own in np.unique(labels)]
    if len(pairs) < 2:
        return 0
    wins = [mannwhitneyu(*pair, method="asymptotic").statistic / (len(pair[0]) * len(pair[1])) for pair in pairs]
    return float(np.mean(wins))
