import numpy as np
import pytest
from scipy import stats

from oncoprior.errors import InputError
from oncoprior.evaluate.verdict import judge, sentence

UNDECIDED = "can't be told apart"


def scores(seed=0, wiring=0.01, nulls=19):
    """Exchangeable priors: a fold's difficulty, a prior's luck, and noise."""
    random = np.random.default_rng(seed)
    drawn = random.normal(0.8, 0.05, 10) + random.normal(0, wiring, (nulls + 1, 1))
    drawn += random.normal(0, 0.01, drawn.shape)
    return drawn[0], drawn[1:]


@pytest.mark.parametrize(("shift", "outcome", "p_value"), [(0.1, "helped", 0.05), (-0.1, "hurt", 1)])
def test_nineteen_nulls_can_decide(shift, outcome, p_value):
    real, nulls = scores()
    verdict = judge(real + shift, nulls, 0.1)
    assert (verdict.outcome, verdict.p_value) == (outcome, p_value)
    assert verdict.low < shift < verdict.high
    assert f"The prior {outcome}: AUC was {abs(verdict.gain):.3f}" in sentence(verdict, "AUC", "rewired networks")


def test_fewer_nulls_cannot_and_the_sentence_says_why():
    real, nulls = scores(nulls=18)
    verdict = judge(real + 0.1, nulls, 0.1)
    assert verdict.outcome == UNDECIDED
    assert "more nulls" in sentence(verdict, "AUC", "rewired networks")


def test_one_null_is_the_correlated_t_test():
    real, nulls = scores(nulls=1)
    gains = real + 0.1 - nulls[0]
    expected = stats.t(9, gains.mean(), np.sqrt((1 / 10 + 1 / 9) * gains.var(ddof=1)))
    verdict = judge(real + 0.1, nulls, 0.1)
    assert verdict[1:4] == pytest.approx((*expected.interval(0.95), 2 * expected.cdf(0)))
    assert verdict.outcome == "helped"


def test_one_nulls_p_agrees_with_its_interval():
    real, nulls = scores(nulls=1)
    verdicts = [judge(real + shift, nulls, 0.1) for shift in np.linspace(-0.05, 0.05, 201)]
    assert {verdict.outcome for verdict in verdicts} == {"helped", "hurt", UNDECIDED}
    assert all((verdict.p_value < 0.05) == (verdict.low * verdict.high > 0) for verdict in verdicts)
    assert "two-sided p" in sentence(verdicts[100], "AUC", "no edges")
    assert judge(real, real, 0.1).p_value == 1


def test_a_gain_from_one_fold_decides_nothing():
    real, nulls = scores(wiring=0)
    verdict = judge(real + 0.3 * (np.arange(10) == 0), nulls, 0.1)
    assert (verdict.p_value, verdict.outcome) == (0.05, UNDECIDED)


@pytest.mark.parametrize(("wiring", "least"), [(0, 0.003), (0.03, 0.02)])
def test_the_error_rate_on_exchangeable_scores(wiring, least):
    wrong = [judge(*scores(seed, wiring), 0.1).outcome != UNDECIDED for seed in range(2000)]
    assert least < np.mean(wrong) < 0.06


def test_ties_count_against_the_prior():
    verdict = judge(np.ones(5), np.ones((19, 5)), 0.2, step=1 / 100)
    assert (verdict.gain, verdict.p_value, verdict.outcome) == (0, 1, UNDECIDED)
    assert verdict.high == -verdict.low == pytest.approx(1 - 0.025 ** (1 / 100), rel=0.05)


@pytest.mark.parametrize("patients", [3, 5, 6, 10])
def test_tied_gains_are_as_sure_as_a_sign_test_of_their_patients(patients):
    verdict = judge(np.ones(5), np.full(5, 1 - patients / 100), 0.2, step=1 / 100)
    exact = stats.binomtest(patients, patients).pvalue
    assert verdict.p_value == pytest.approx(exact, abs=0.012)
    assert (verdict.outcome == "helped") == (exact < 0.05) == (verdict.low > 0)


def test_tied_gains_of_uncounted_patients_decide_nothing():
    verdict = judge(np.ones(5), np.full(5, 0.95), 0.2)
    assert verdict.low < 0 < verdict.high
    assert verdict.p_value > 0.05


def test_a_fold_without_a_score_is_left_out():
    real, nulls = scores()
    nulls[3, 0] = np.nan
    assert judge(real, nulls, 0.1) == judge(real[1:], nulls[:, 1:], 0.1)


@pytest.mark.parametrize(("folds", "shape", "share"), [(1, (19, 1), 0.2), (5, (5, 19), 0.2), (5, (19, 5), 1)])
def test_unusable_scores_are_refused(folds, shape, share):
    with pytest.raises(InputError):
        judge(np.ones(folds), np.ones(shape), share)
