"""Figures that describe a clustering, and how well it recovers known complexes."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from oncoprior.knowledge.gene_sets import GeneSets, restrict_sets
from oncoprior.knowledge.membership import Membership

MIN_KNOWN_SIZE = 3
# Two complexes match when shared^2 / (size x size) reaches this, the usual cut since MCODE's paper.
MATCH_SCORE = 0.2
_BLOCK = 512


def describe_complexes(sets: GeneSets, table_genes: int) -> dict[str, float]:
    """Sizes, and the first-layer weights of GINCCo and of a dense layer as wide on `table_genes` inputs."""
    sizes = [len(members) for members in sets.values()]
    return {
        "complexes": len(sizes),
        "genes": len(set(chain.from_iterable(sets.values()))),
        "weights": sum(sizes),
        "dense_weights": len(sizes) * table_genes,
        "min_size": min(sizes, default=0),
        "max_size": max(sizes, default=0),
        "mean_size": sum(sizes) / max(len(sizes), 1),
    }


def recover_known(found: GeneSets, known: GeneSets, genes: Iterable[str]) -> dict[str, float]:
    """Compare with the known complexes that have three or more of the network's `genes`.

    Precision is the share of found complexes that match a known one, and recall the reverse. The Jaccard index
    is each known complex's best, averaged. With nothing found or nothing known, the scores are 0.
    """
    known = restrict_sets(known, genes, MIN_KNOWN_SIZE)
    precision = recall = jaccard = 0.0
    if found and known:
        found_scores, known_scores, known_jaccards = best_matches(found, known)
        precision, recall = float(np.mean(found_scores >= MATCH_SCORE)), float(np.mean(known_scores >= MATCH_SCORE))
        jaccard = float(known_jaccards.mean())
    return {
        "known": len(known),
        "precision": precision,
        "recall": recall,
        "f_score": 2 * precision * recall / (precision + recall) if precision else 0.0,
        "mean_best_jaccard": jaccard,
    }


def best_matches(found: GeneSets, known: GeneSets) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The best overlap score of each found complex and of each known one, and each known one's best Jaccard index."""
    # Numbered, since a found complex may share its name with a known one.
    sets = {str(number): genes for number, genes in enumerate([*found.values(), *known.values()])}
    members = Membership.from_sets(sets).matrix.astype(np.int32)
    sizes = np.maximum(np.diff(members.indptr), 1).astype(float)
    holders, found_sizes = members[: len(found)].T.tocsr(), sizes[: len(found)]
    found_scores, known_scores, known_jaccards = np.zeros(len(found)), [], []
    # Large complexes nearly all overlap, so the product is dense and is taken a block at a time.
    for first in range(len(found), len(sets), _BLOCK):
        shared = (members[first : first + _BLOCK] @ holders).toarray().astype(float)
        known_sizes = sizes[first : first + _BLOCK, None]
        scores = shared**2 / (known_sizes * found_sizes)
        found_scores = np.maximum(found_scores, scores.max(0))
        known_scores.append(scores.max(1))
        known_jaccards.append((shared / (known_sizes + found_sizes - shared)).max(1))
    return found_scores, np.concatenate(known_scores), np.concatenate(known_jaccards)
