"""A feature's link to classes: Kruskal and Wallis's statistic, and each class's rank sum."""

import numpy as np
import pandas as pd

from oncoprior.enrich.label_link import Link


class ClassLink(Link):
    def encode(self, labels: pd.Series) -> tuple[np.ndarray, list[str]]:
        codes, classes = pd.factorize(labels, sort=True)
        return codes, list(classes)

    def statistics(self, ranks: np.ndarray, labellings: np.ndarray) -> np.ndarray:
        classes = labellings.max() + 1
        member = (labellings[:, None, :] == np.arange(classes)[:, None]).astype(np.float32)
        member /= np.sqrt(member.sum(2, keepdims=True))
        by_class = np.square(member.reshape(-1, len(ranks)) @ ranks).reshape(len(labellings), classes, -1)
        return np.concatenate([by_class.sum(1, keepdims=True), by_class], axis=1)
