"""Classes, and the measurements and survival times that follow from them."""

import numpy as np

from oncoprior.simulate.genome import GENES_PER_BAND, Genome

# Per gene, in standard deviations. One gene says little; its module, pooled, says much.
SHIFT = 0.8
FOLLOW_UP_DAYS = 4000


def draw_classes(rng: np.random.Generator, patients: int, shares: dict[str, float]) -> np.ndarray:
    """Classes in almost exactly these shares, so that no seed leaves one too small for the folds."""
    edges = np.cumsum(list(shares.values())) / sum(shares.values())
    return np.array(list(shares))[np.searchsorted(edges, (rng.permutation(patients) + 0.5) / patients)]


def class_signal(genome: Genome, classes: np.ndarray, marks: dict[str, list[int]], shift: float = SHIFT) -> np.ndarray:
    """Patients x genes. A class raises its first module and lowers its second."""
    signal = np.zeros((len(classes), len(genome.genes)))
    for name, modules in marks.items():
        for place, module in enumerate(modules):
            signal[np.ix_(classes == name, genome.modules[module])] = shift * (-1) ** place
    return signal


def expression(rng: np.random.Generator, signal: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Logged expression around each gene's usual level."""
    spread = rng.uniform(0.7, 1.2, len(levels))
    return (levels + spread * (signal + rng.standard_normal(signal.shape))).clip(0).round(4)


def copy_number(rng: np.random.Generator, signal: np.ndarray) -> np.ndarray:
    """Calls from -2 to 2, about half of them zero, and alike among neighbours on the genome."""
    patients, genes = signal.shape
    segments = rng.standard_normal((patients, genes // GENES_PER_BAND + 1))[:, np.arange(genes) // GENES_PER_BAND]
    latent = signal + 0.6 * segments + 0.8 * rng.standard_normal(signal.shape)
    return np.digitize(latent, [-2.1, -0.7, 0.7, 2.1]) - 2


def survival(rng: np.random.Generator, classes: np.ndarray, mean_days: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
    """Events (1, or 0 when censored) and their days."""
    days = rng.exponential([mean_days[name] for name in classes])
    censored_at = rng.uniform(FOLLOW_UP_DAYS / 5, FOLLOW_UP_DAYS, len(classes))
    return (days <= censored_at).astype(int), np.minimum(days, censored_at).astype(int) + 1
