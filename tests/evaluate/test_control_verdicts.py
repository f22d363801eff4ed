import numpy as np
import pandas as pd
import pytest

from oncoprior.evaluate.controls import judge_priors


@pytest.mark.parametrize(("rewired", "is_biology"), [(0.8, True), (0.9, False)])
def test_beating_no_edges_is_not_credited_to_biology_unless_rewirings_lose_too(rewired, is_biology):
    random = np.random.default_rng(0)
    priors = [("real", 0, 0.9), ("no edges", 0, 0.7), *(("rewired", number, rewired) for number in range(19))]
    rows = [(*prior, fold, level + random.normal(0, 0.01)) for *prior, level in priors for fold in range(5)]
    fits = pd.DataFrame(rows, columns=["prior", "replicate", "fold", "auc"]).assign(task="t", model="m", test_share=0.2)
    verdicts = judge_priors(fits, "auc").set_index("null")
    assert verdicts.loc["no edges", "outcome"] == "helped"
    assert (verdicts.loc["rewired", "outcome"] == "helped") == is_biology
    assert ("no evidence for its biology" not in verdicts.loc["no edges", "sentence"]) == is_biology
