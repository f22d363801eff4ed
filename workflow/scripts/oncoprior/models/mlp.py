"""The fully connected baseline."""

from dataclasses import dataclass, replace

import numpy as np

from oncoprior.models.base import Rows
from oncoprior.models.neural import NeuralModel
from oncoprior.models.selection import thin_svd

_WIDE = 4  # features per training row


@dataclass(kw_only=True, eq=False, repr=False)
class MLP(NeuralModel):
    """One hidden layer. With `compress`, a wide table's first layer is learned within the span of the training rows."""

    hidden: int = 1600
    compress: bool = True
    epochs: int = 25
    patience: int = 10

    def _fit(self, rows: Rows) -> None:
        # Imported here, since prediction needs no torch.
        from oncoprior.models.two_layer import DenseLayer, fit_networks

        self.check_settings()
        scaled, names, basis = self.scaler_.transform(rows.values), self.features_, None
        if self.compress and len(names) > _WIDE * np.count_nonzero(~rows.validation):
            basis = _row_basis(scaled[~rows.validation])
            scaled, names = scaled @ basis.T, [str(axis) for axis in range(len(basis))]
        [weights] = fit_networks(DenseLayer(len(names), self.hidden, self), names, replace(rows, values=scaled), self)
        self.weights_ = weights if basis is None else replace(weights, first=weights.first @ basis)


def _row_basis(values: np.ndarray) -> np.ndarray:
    """The orthonormal frame nearest to the rows of `values`.

    Unlike principal axes, it spreads the variance evenly, so input dropout never removes a main axis whole.
    """
    axes, lengths = thin_svd(values)
    return (axes / lengths) @ axes.T @ values
