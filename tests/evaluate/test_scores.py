import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import metrics

from oncoprior.evaluate.classes.calibration import calibration
from oncoprior.evaluate.classes.metrics import score
from oncoprior.evaluate.intervals import difference, fold_spread
from oncoprior.evaluate.leaderboard import compare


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
    found = calibration(np.array([0, 0, 0, 1, 1, 1, 1, 1]), probabilities, np.arange(8))
    assert found.error == pytest.approx((6 * 0.4 + 2 * 0.45) / 8)


def test_the_noise_floor_is_a_binomials_mean_deviation_and_counts_patients_once():
    labels, probabilities, right = np.arange(300) % 5 // 4, np.tile([0.8, 0.2], (300, 1)), np.arange(301)
    expected = stats.binom.pmf(right, 300, 0.8) @ abs(right / 300 - 0.8)
    for rows in np.arange(300), np.arange(300).repeat(4):
        assert calibration(labels[rows], probabilities[rows], rows).noise_floor == pytest.approx(expected, rel=0.07)


def test_only_false_probabilities_are_called_miscalibrated():
    random, p_values = np.random.default_rng(0), {1: [], 3: []}
    for _ in range(60):
        logits = random.normal(0, 1.5, 300)
        labels = (random.random(300) < expit(logits)).astype(int)
        for sharpness, found in p_values.items():
            found.append(calibration(labels, expit(np.outer(sharpness * logits, [-1, 1])), np.arange(300)).p_value)
    assert np.mean(np.less(p_values[1], 0.05)) < 0.12
    assert max(p_values[3]) < 0.05


def test_the_correlated_t_is_students_without_overlap_and_wider_with_it():
    values = np.random.default_rng(0).normal(0.02, 0.03, 10)
    student, (margin, p_value) = stats.ttest_1samp(values, 0), difference(values.mean(), *fold_spread(values, 0), 0)
    assert (values.mean() + margin, p_value) == pytest.approx((student.confidence_interval().high, student.pvalue))
    assert difference(values.mean(), *fold_spread(values, 0.1), 0)[0] / margin == pytest.approx((1 + 10 / 9) ** 0.5)


def test_paired_tests_tell_only_real_gaps():
    random = np.random.default_rng(0)
    folds = random.normal(0.7, 0.05, 10)
    models = {"weak": folds - 0.1, "strong": folds, "twin": folds}
    scores = pd.concat({name: pd.Series(own + random.normal(0, 0.01, 10)) for name, own in models.items()})
    table = compare(scores.rename("accuracy"), 0.1)
    assert list(table["adjusted_p"] < 0.05) == list(table["other"] == "weak")
    assert (table["difference"] >= 0).all()
