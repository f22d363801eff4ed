import random

import numpy as np
import pytest

from oncoprior.complexes.summary import describe_complexes, recover_known


def test_description():
    assert describe_complexes({"a": list("ABC"), "b": list("CD")}, 10) == {
        "complexes": 2,
        "genes": 4,
        "weights": 5,
        "dense_weights": 20,
        "min_size": 2,
        "max_size": 3,
        "mean_size": 2.5,
    }
    assert set(describe_complexes({}, 10).values()) == {0}


def test_recovery_equals_a_comparison_of_every_pair():
    draw = random.Random(0)
    genes = [f"G{number}" for number in range(150)]
    found, known = ({str(n): draw.sample(genes, draw.randint(2, 9)) for n in range(count)} for count in (60, 800))
    seen = set(genes[:130])
    kept = [seen.intersection(members) for members in known.values() if len(seen.intersection(members)) >= 3]
    pairs = [[(set(ours), theirs) for ours in found.values()] for theirs in kept]
    matches = np.array([[5 * len(a & b) ** 2 >= len(a) * len(b) for a, b in row] for row in pairs])
    precision, recall = matches.any(0).mean(), matches.any(1).mean()
    assert len(kept) > 512
    assert 0 < recall < precision < 1
    assert recover_known(found, known, seen) == pytest.approx(
        {
            "known": len(kept),
            "precision": precision,
            "recall": recall,
            "f_score": 2 / (1 / precision + 1 / recall),
            "mean_best_jaccard": np.mean([max(len(a & b) / len(a | b) for a, b in row) for row in pairs]),
        }
    )


@pytest.mark.parametrize(
    ("found", "genes", "known"), [({}, "ABC", 1), ({"x": list("XYZ")}, "ABCXYZ", 1), ({"x": list("AB")}, "AB", 0)]
)
def test_nothing_recovered_scores_zero(found, genes, known):
    scores = recover_known(found, {"k": list("ABC")}, list(genes))
    assert scores == {"known": known, "precision": 0, "recall": 0, "f_score": 0, "mean_best_jaccard": 0}
