import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from oncoprior.evaluate.intervals import bootstrap, correlated_t
from oncoprior.evaluate.leaderboard import compare
from oncoprior.evaluate.metrics import calibration_error, score


@pytest.mark.parametrize("classes", [2, 3, 7])
@pytest.mark.parametrize("seed", range(3))
def test_scores_equal_scikit_learns(classes, seed):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.r_[np.arange(classes), random.integers(classes, size=60)])
    counts = random.integers(1, 5, (len(labels), classes)) + np.eye(classes)[labels]
    probabilities = counts / counts.sum(1, keepdims=True)
    calls, truth = probabilities.argmax(1), np.eye(classes)[labels]
    weighted = metrics.precision_recall_fscore_support(labels, calls, average="weighted", zero_division=0)
    assert score(labels, probabilities) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(labels, calls),
            "balanced_accuracy": metrics.balanced_accuracy_score(labels, calls),
            "macro_auc": metrics.roc_auc_score(truth, probabilities),
            "weighted_auc": metrics.roc_auc_score(truth, probabilities, average="weighted"),
            "macro_f1": metrics.f1_score(labels, calls, average="macro"),
            "kappa": metrics.cohen_kappa_score(labels, calls),
            **dict(zip(["weighted_precision", "weighted_recall", "weighted_f1"], weighted[:3], strict=True)),
            "log_loss": metrics.log_loss(labels, probabilities),
            "brier": metrics.brier_score_loss(labels, probabilities, scale_by_half=False),
        }
    )


def test_calibration_error_by_hand():
    probabilities = np.array([[0.9, 0.1]] * 6 + [[0.45, 0.55]] * 2)
    assert calibration_error(np.array([0, 0, 0, 1, 1, 1, 1, 1]), probabilities) == pytest.approx(
        (6 * 0.4 + 2 * 0.45) / 8
    )


def test_the_correlated_t_is_students_without_overlap_and_wider_with_it():
    values = np.random.default_rng(0).normal(0.02, 0.03, 10)
    student, plain = stats.ttest_1samp(values, 0), correlated_t(values, 0)
    assert (plain.low, plain.high, plain.p_value) == pytest.approx((*student.confidence_interval(), student.pvalue))
    overlapping = correlated_t(values, 0.1)
    assert (overlapping.high - overlapping.low) / (plain.high - plain.low) == pytest.approx((1 + 10 / 9) ** 0.5)


def test_paired_tests_tell_only_real_gaps():
    random = np.random.default_rng(0)
    folds = random.normal(0.7, 0.05, 10)
    models = {"weak": folds - 0.1, "strong": folds, "twin": folds}
    scores = pd.concat({name: pd.Series(own + random.normal(0, 0.01, 10)) for name, own in models.items()})
    table = compare(scores.rename("accuracy"), 0.1)
    assert list(table["adjusted_p"] < 0.05) == list(table["other"] == "weak")
    assert (table["difference"] >= 0).all()


def by_model(scores):
    return pd.DataFrame(scores).stack().rename("accuracy")


def test_the_leader_is_adjusted_for_its_rivals_only():
    random = np.random.default_rng(0)
    scores = random.normal(0.6, 0.02, (11, 5))
    scores[0], scores[10] = 0.65, 0.65 - np.array([0.22, 0.36, 0.27, 0.33, 0.22])
    scores[1:10] += 0.02
    table = compare(by_model(scores), 0.2).set_index(["model", "other"])
    t = stats.ttest_rel(scores[0], scores[10]).statistic / np.sqrt(1 + 5 / 4)
    worst = table.loc[(0, 10)]
    assert worst["p_not_best"] == pytest.approx(10 * 2 * stats.t.sf(t, 4))
    assert worst["p_not_best"] < 0.05 < worst["adjusted_p"]
    assert table["p_not_best"].count() == 10


def test_the_true_best_is_seldom_ruled_out_by_near_equals():
    wrong = []
    for scores in np.random.default_rng(0).normal(size=(200, 4, 5)):
        table = compare(by_model(scores), 0)
        # Any of four equals might be the best by a hair.
        wrong.append((table["p_not_best"] < 0.05).sum() / 4)
    assert 0 < np.mean(wrong) < 0.05


def test_copies_of_a_patient_do_not_narrow_the_bootstrap():
    values = np.random.default_rng(0).normal(size=100)
    copies = np.repeat(np.arange(100), 4)

    def spread(groups):
        return bootstrap(lambda drawn: {"mean": drawn.mean()}, values[copies], groups=groups)["sd"].item()

    assert spread(copies) == pytest.approx(stats.sem(values), rel=0.1)
    assert spread(copies % 3) == pytest.approx(stats.sem(values[copies]), rel=0.1)
