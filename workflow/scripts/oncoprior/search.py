"""Random search over a model's settings, scored on validation rows."""

from pathlib import Path
from typing import Any

import numpy as np
import optuna
import pandas as pd
from sklearn.base import clone

from oncoprior.cohort.targets.outcome import Labels
from oncoprior.models.base import Model
from oncoprior.models.modelling import Modelling


def search(
    model: Model,
    table: pd.DataFrame,
    labels: Labels,
    validation: np.ndarray,
    trials: int,
    database: Path | None = None,
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The settings with the best validation score, and every trial. The first trial is `model` as it stands.

    Finished trials stay in `database`, so an interrupted search goes on, and draws the same settings.
    """
    if not model.spec().searched:
        return {}, []
    modelling = Modelling.of(model.target)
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
        study.tell(trial, modelling.search_score(fitted, table[validation], labels[validation]))
    history = [
        {"settings": trial.user_attrs["settings"], modelling.search_metric: trial.value}
        for trial in study.get_trials(states=finished)
    ]
    return max(history, key=lambda entry: entry[modelling.search_metric])["settings"], history
