"""Invented genes, grouped into modules, some of which carry the classes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from oncoprior.errors import InputError

MIN_GENES = 300
_MODULES = 32
_MODULE_SIZE = 12
_SHARE_IN_MODULES = 0.65
GENES_PER_BAND = 3

# The modules that mark each class. Both breast cohorts share PAM50's, so a model carries over between them.
PAM50 = {"LumA": [0, 1], "LumB": [2, 3], "Basal": [4, 5], "Her2": [6, 7], "Normal": [8, 9]}
IC10 = {str(cluster): [9 + cluster] for cluster in range(1, 11)}
DISTANT_RELAPSE = {"0": [20], "1": [21]}
GRADE = {"G1": [22, 23], "G2": [24, 25], "G3": [26, 27], "G4": [26, 27]}
EARLY_RELAPSE = {"relapse_free": [28], "relapse": [29]}


@dataclass(frozen=True)
class Genome:
    genes: pd.DataFrame  # In genome order: symbol, old_symbol (often empty), hgnc, entrez, ensembl, protein, band.
    modules: list[np.ndarray]  # Row numbers of `genes`.
    loose: np.ndarray  # The genes in no module.

    def symbols(self, rows: np.ndarray) -> list[str]:
        return self.genes["symbol"].iloc[np.sort(rows)].tolist()

    def planted(self, marks: dict[str, list[int]]) -> dict[str, list[str]]:
        return {name: self.symbols(np.concatenate([self.modules[m] for m in marks[name]])) for name in marks}

    def dated_symbols(self) -> list[str]:
        """The names that a file from some years ago would use."""
        return self.genes["old_symbol"].where(self.genes["old_symbol"] != "", self.genes["symbol"]).tolist()


def simulate_genome(rng: np.random.Generator, count: int) -> Genome:
    if count < MIN_GENES:
        raise InputError(f"{count} genes cannot hold the planted modules; simulate at least {MIN_GENES}.")
    # Numbers are shuffled so that neither a name's nor an id's order says where a gene lies.
    numbers = rng.permutation(count) + 1
    genes = pd.DataFrame(
        {
            "symbol": [f"SIMG{number}" for number in numbers],
            "old_symbol": [f"OLDG{number}" if number % 20 == 0 else "" for number in numbers],
            "hgnc": [f"HGNC:{900_000 + number}" for number in numbers],
            "entrez": [str(900_000_000 + number) for number in numbers],
            "ensembl": [f"ENSG9{number:010d}" for number in numbers],
            "protein": [f"9606.ENSP9{number:010d}" for number in numbers],
            "band": _bands(count),
        }
    )
    grouped = int(count * _SHARE_IN_MODULES)
    size = min(_MODULE_SIZE, grouped // _MODULES)
    members, loose = np.split(rng.permutation(count), [grouped // size * size])
    return Genome(genes, list(members.reshape(-1, size)), loose)


def _bands(count: int) -> list[str]:
    """Cytobands from 1pter to 22qter. Their numbers rise away from the centromere on both arms."""
    bands = []
    for arm, rows in enumerate(np.array_split(np.arange(count), 44)):
        steps = np.arange(len(rows)) // GENES_PER_BAND * 27 // max(27, len(rows) // GENES_PER_BAND + 1)
        letter, steps = ("q", steps) if arm % 2 else ("p", steps[::-1])
        bands += [f"{arm // 2 + 1}{letter}{step // 9 + 1}{step % 9 + 1}" for step in steps]
    return bands
