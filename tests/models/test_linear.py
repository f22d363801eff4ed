"""The shortcuts for wide tables, against scikit-learn on the whole table."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, RidgeClassifier

from oncoprior import make_model
from oncoprior.models import linear
from tests.planted import planted_cohort

TABLE, LABELS = planted_cohort(80, genes=600)
NONE_HELD = np.zeros(len(TABLE), bool)


@pytest.mark.parametrize(("balance", "class_weight"), [(1, "balanced"), (0, None)])
@pytest.mark.parametrize("name", ["logistic", "ridge"])
def test_a_fit_within_the_rows_span_equals_the_whole_fit(name, balance, class_weight):
    model = make_model(name, freedom=10, class_balance=balance).fit(TABLE, LABELS, NONE_HELD)
    scaled = model.scaler_.transform(TABLE.to_numpy())
    if name == "logistic":
        expected = LogisticRegression(C=10 / 600, class_weight=class_weight, tol=1e-6).fit(scaled, LABELS).coef_
    else:
        expected = 2 * RidgeClassifier(600 / 10, class_weight=class_weight).fit(scaled, LABELS).coef_
    np.testing.assert_allclose(model.weights_, expected, atol=0.01 * np.abs(expected).max())


def test_the_lasso_takes_up_features_beyond_its_first_candidates(monkeypatch):
    monkeypatch.setattr(linear, "_CANDIDATES", 3)
    model = make_model("lasso", freedom=3, class_balance=0).fit(TABLE, LABELS, NONE_HELD)
    whole = LogisticRegression(C=0.3, l1_ratio=1, solver="liblinear", tol=1e-6, random_state=0)
    expected = whole.fit(model.scaler_.transform(TABLE.to_numpy()), LABELS == "A").coef_[0]
    assert np.count_nonzero(expected) > 9
    np.testing.assert_allclose(model.weights_[0], expected, atol=0.05 * np.abs(expected).max())


@pytest.mark.parametrize("labels", [LABELS, (LABELS == "A").astype(str)])
def test_ridge_on_a_table_both_tall_and_wide_equals_the_exact_fit(labels, monkeypatch):
    monkeypatch.setattr(linear, "_MOST_ROWS", 10)
    model = make_model("ridge", freedom=100).fit(TABLE, labels, NONE_HELD)
    scaled = model.scaler_.transform(TABLE.to_numpy())
    scores = RidgeClassifier(600 / 100, class_weight="balanced").fit(scaled, labels).coef_
    expected = 2 * scores if labels.nunique() > 2 else np.vstack([-scores, scores])
    np.testing.assert_allclose(model.weights_, expected, atol=0.01 * np.abs(expected).max())
