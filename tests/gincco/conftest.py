from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest


class Cohort(NamedTuple):
    table: pd.DataFrame
    labels: np.ndarray
    complexes: dict


def _simulate(seed=0, patients=240, complexes=12, size=8, classes=3, shift=1.0, scattered=False):
    """Class k raises the genes of complex k, or, if `scattered`, as many genes taken at random."""
    random = np.random.default_rng(seed)
    genes = np.array([f"G{number:03}" for number in range(complexes * size)])
    codes, values = np.arange(patients) % classes, random.normal(size=(patients, len(genes)))
    carriers = (random.permutation(len(genes)) if scattered else np.arange(len(genes))).reshape(-1, size)
    values[np.arange(patients)[:, None], carriers[codes]] += shift
    sets = {f"complex {number}": members.tolist() for number, members in enumerate(genes.reshape(-1, size))}
    return Cohort(pd.DataFrame(values, columns=genes), np.array(list("abcdef"))[codes], sets)


@pytest.fixture(scope="session")
def simulate():
    return _simulate
