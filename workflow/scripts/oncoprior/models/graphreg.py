"""A fully connected network with the network penalty of Li and Li (2008)."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from oncoprior.errors import InputError, no_shared_gene
from oncoprior.knowledge.network import Network
from oncoprior.models.base import Rows
from oncoprior.models.neural import NeuralModel

if TYPE_CHECKING:
    import optuna


@dataclass(eq=False, repr=False)
class GraphReg(NeuralModel):
    """Reads every feature, and draws together the first-layer weights of neighbours in `prior`."""

    prior: Network | None = None
    _: KW_ONLY
    smoothing: float = 0.01
    hidden: int = 128
    input_dropout: float = 0.7

    @staticmethod
    def search_space(trial: "optuna.Trial") -> dict[str, Any]:
        return NeuralModel.search_space(trial) | {"smoothing": trial.suggest_float("smoothing", 1e-4, 1, log=True)}

    def _fit(self, rows: Rows) -> None:
        # Imported here, since prediction needs no torch.
        from oncoprior.models.two_layer import SmoothedLayer, fit_networks

        self.check_settings()
        if self.prior is None:
            raise InputError("GraphReg has no network; give one as its prior.")
        layer = SmoothedLayer(self.smoothing * normalised_laplacian(self.prior, self.features_), self.hidden, self)
        scaled = replace(rows, values=self.scaler_.transform(rows.values))
        [self.weights_] = fit_networks(layer, self.features_, scaled, self)


def normalised_laplacian(network: Network, features: list[str]) -> sparse.csr_array:
    """Of the undirected network induced on `features`, in their order. A feature without an edge has a row of zeros."""
    induced = network.restrict(features)
    if not len(induced.genes):
        raise no_shared_gene("the network")
    source, target = pd.Index(features).get_indexer(induced.genes)[induced.edges]
    arcs = sparse.csr_array((np.ones(len(source), np.float32), (source, target)), shape=(len(features),) * 2)
    return sparse.csr_array(csgraph.laplacian(arcs.maximum(arcs.T), normed=True), dtype=np.float32)
