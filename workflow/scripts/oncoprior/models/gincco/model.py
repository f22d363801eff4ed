"""The GINCCo estimator (Scherer et al., 2022)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from oncoprior.errors import InputError, no_shared_gene
from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.membership import Membership
from oncoprior.models.archive import State
from oncoprior.models.base import Rows
from oncoprior.models.neural import NeuralModel
from oncoprior.models.weights import Weights


@dataclass(eq=False, repr=False)
class GINCCo(NeuralModel):
    """A hidden unit per complex of `prior`, fed by that complex's genes alone."""

    prior: GeneSets | None = None

    @property
    def complexes_(self) -> GeneSets:
        """The complexes that have a gene in the table, each with those genes."""
        return self.membership_.to_sets()

    @property
    def explained_units(self) -> list[str]:
        return self.membership_.names

    def _usable(self, columns: list[str]) -> list[str]:
        self.membership_ = usable_membership(self.prior, columns)
        return self.membership_.genes

    def _fit(self, rows: Rows) -> None:
        scaled = replace(rows, values=self.scaler_.transform(rows.values))
        [self.weights_] = fit_priors(self, [self.membership_], self.features_, scaled)

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.weights_.unit_attributions(self.weights_.activities(self.scaler_.transform(values)), targets)

    def _state(self) -> State:
        pattern = self.membership_.matrix
        layout = {"complexes": self.membership_.names, "members": pattern.indices, "starts": pattern.indptr}
        return super()._state() | layout | {"first": self.weights_.first.data}

    def _restore(self, state: State) -> None:
        shape = len(state["complexes"]), len(self.features_)
        first = sparse.csr_array((state["first"], state["members"], state["starts"]), shape=shape)
        pattern = sparse.csr_array((np.ones(first.nnz, bool), first.indices, first.indptr), shape=shape)
        self.membership_ = Membership(state["complexes"], self.features_, pattern)
        super()._restore(state | {"first": first})


def usable_membership(prior: GeneSets | Membership | None, genes: Iterable[str]) -> Membership:
    if not prior:
        raise InputError("GINCCo has no complex to build on; use a denser network, another clusterer or gene sets.")
    membership = (prior if isinstance(prior, Membership) else Membership.from_sets(prior)).restrict(genes)
    if not membership.names:
        raise no_shared_gene("the complexes")
    return membership


def fit_priors(settings: GINCCo, priors: list[Membership], genes: list[str], scaled: Rows) -> list[Weights]:
    """Train a network per prior. A lone fit is a batch of one, so real and null priors take the same path."""
    # Imported here, since prediction needs neither torch nor numba.
    from oncoprior.models.gincco.layer import ComplexLayer
    from oncoprior.models.two_layer import fit_networks

    settings.check_settings()
    return fit_networks(ComplexLayer(priors, genes, settings), genes, scaled, settings)
