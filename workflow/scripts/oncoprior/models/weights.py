"""A trained network of one hidden layer. Prediction and explanation need no torch."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax


@dataclass(frozen=True, eq=False)
class Weights:
    """Inputs are scaled rows, so the baseline of Integrated Gradients, all zeros, is the mean patient.

    What is explained is a class's logit less the mean logit, since a shift of all logits changes no probability.
    """

    first: np.ndarray | sparse.csr_array  # units x features
    bias: np.ndarray
    head: np.ndarray  # classes x units
    head_bias: np.ndarray

    def activities(self, scaled: np.ndarray) -> np.ndarray:
        return np.maximum(scaled @ self.first.T + self.bias, 0)

    def probabilities(self, activities: np.ndarray) -> np.ndarray:
        return softmax(activities.astype(np.float64) @ self.head.T + self.head_bias, axis=1)

    def unit_attributions(self, activities: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Integrated Gradients over activities. The head is linear, so the gradient is the same all along the path."""
        return (activities - np.maximum(self.bias, 0)) * self._contrasts(targets)

    def feature_attributions(self, scaled: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Exact Integrated Gradients over inputs: a unit counts for the share of the path where it is on."""
        end = scaled @ self.first.T + self.bias
        extent = np.abs(end) + np.abs(self.bias)
        share_on = (np.maximum(end, 0) + np.maximum(self.bias, 0)) / np.where(extent > 0, extent, 1)
        return scaled * ((share_on * self._contrasts(targets)) @ self.first)

    def _contrasts(self, targets: np.ndarray) -> np.ndarray:
        return (self.head - self.head.mean(0))[targets]
