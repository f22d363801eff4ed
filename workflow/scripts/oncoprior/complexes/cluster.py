"""Find complexes in a network with MCODE, DPClus, IPCA or COACH."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from oncoprior.errors import InputError
from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.network import Network

# The bit matrix takes 313 MB at this size, and the kernels hold a gene's position in 16 bits.
MAX_GENES = 50_000


class Parameter(NamedTuple):
    """A share, above 0 and at most `highest`."""

    default: float
    highest: float = 1.0


METHODS = {
    "mcode": {"weight_threshold": Parameter(0.2)},
    # A seed's first partner has a cluster property of exactly 0.5, so nothing could grow above that.
    "dpclus": {"density": Parameter(0.9), "cluster_property": Parameter(0.5, highest=0.5)},
    "ipca": {"link_share": Parameter(0.5)},
    "coach": {"density": Parameter(0.7), "affinity": Parameter(0.225), "closeness": Parameter(0.5)},
}


def find_complexes(
    network: Network | Iterable[Any], method: str = "dpclus", progress: bool = False, **parameters: float
) -> GeneSets:
    """Cluster a Network, gene pairs or a networkx graph, ignoring direction, self-loops and repeated edges."""
    settings = method_settings(method, parameters)
    network = _undirected(network)
    # Imported here so that checking a method's settings does not load numba.
    from oncoprior.complexes.graph import pack

    found = import_module(f"oncoprior.complexes.{method}").cluster(pack(network), progress, **settings)
    return {f"{method}_{number}": network.genes[members].tolist() for number, members in enumerate(found, 1)}


def method_settings(method: str, parameters: Mapping[str, object]) -> dict[str, float]:
    """All of a method's parameters: those given, once checked, and the defaults of the rest."""
    if method not in METHODS:
        raise InputError(f"There is no clustering method {method!r}; choose from {', '.join(METHODS)}.")
    known = METHODS[method]
    settings = {name: parameter.default for name, parameter in known.items()}
    valid = ", ".join(f"{name} (above 0, at most {parameter.highest:g})" for name, parameter in known.items())
    for name, value in parameters.items():
        if name not in known:
            raise InputError(f"{method} has no parameter {name!r}; it takes {valid}.")
        if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) <= known[name].highest:
            raise InputError(f"{method}'s {name} cannot be {value!r}; it takes the numbers {valid}.")
        settings[name] = float(value)
    return settings


def _undirected(source: Any) -> Network:
    network = source if isinstance(source, Network) else _from_pairs(source)
    if not network.edge_count:
        raise InputError(
            "The network has no edge between two different genes; check its file, its score threshold "
            "and that its gene names match the table's."
        )
    if len(network.genes) > MAX_GENES:
        raise InputError(
            f"The network has {len(network.genes):,} genes and clustering takes at most {MAX_GENES:,}; "
            "keep one species, or only the genes of your table."
        )
    return Network.from_positions(network.genes, *network.edges) if network.directed else network


def _from_pairs(source: Any) -> Network:
    ends: list[Any] = []
    for pair in source.edges() if hasattr(source, "edges") else source:
        # A text of two letters would otherwise pass for a pair.
        if isinstance(pair, str | bytes) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise InputError(f"{pair!r:.60} is not a pair of genes; give pairs such as ('TP53', 'MDM2').")
        ends.extend(pair)
    names = pd.Series(ends, dtype=object).astype(str)
    if names.hasnans:
        raise InputError(f"Pair {names.isna().argmax() // 2 + 1} lacks a gene name; drop such pairs or fill them in.")
    return Network.from_pairs(names[::2], names[1::2])
