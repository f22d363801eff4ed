"""Sentences of the report that could be false."""

from html import unescape

import pandas as pd
import pytest

DOUBT = "has not been shown to beat a guess"


@pytest.mark.parametrize(("p_chance", "doubted"), [(0.2, True), (0.01, False)])
def test_the_best_of_many_must_beat_a_guess_by_more_than_its_own_interval(task, report, p_chance, doubted):
    own = task(skills={"logistic": 2, "svm": 1})
    own.tables["metrics"]["p_chance"] = p_chance
    assert (f"Allowing for the 2 models tried, logistic {DOUBT}" in report(own)) == doubted


@pytest.mark.parametrize("skill", [0, 2])
def test_a_guess_is_called_so_under_f1(task, report, skill):
    assert (DOUBT in report(task(skills={"logistic": skill}, metric="macro_f1"))) == (skill == 0)


@pytest.mark.parametrize(("skill", "finding"), [(1, "no miscalibration is shown"), (3, "so it is miscalibrated")])
def test_calibration_error_stands_beside_its_noise_floor(task, report, skill, finding):
    # The fixture's probabilities are the true ones at a skill of 1.
    own = task(skills={"logistic": skill})
    floor, page = own.tables["metrics"]["noise_floor"].max(), report(own)
    assert f"noise floor {floor:.3f}" in page
    assert f"a noise floor of {floor:.3f}" in page
    assert finding in page


def test_results_without_the_chance_columns_still_make_a_report(task, report):
    own = task(skills={"logistic": 0})
    own.tables["metrics"] = own.tables["metrics"].drop(columns=["noise_floor", "p_chance"])
    page = report(own)
    assert DOUBT in page
    assert "some or all of it noise" in page


def test_the_controls_show_the_verdicts_metric_and_the_methods_only_what_ran(task, report):
    page = report(task(skills={"xgboost": 1, "gincco_dpclus": 2}, genes=list("abcdefg")))
    assert "<th>Macro AUC" in page[page.index("<h4>Controls") :].partition("</table>")[0]
    assert "from TreeSHAP for XGBoost and Integrated Gradients for GINCCo." in page


def test_graphreg_is_not_sent_to_a_setting_that_refuses_it(task, report):
    assert "not tested for graphreg. GraphReg has no such test.<" in unescape(report(task(skills={"graphreg": 2})))


def test_the_ablation_describes_a_redefined_model(task, report):
    own = task(skills={"x2graph_mondo": 2, "x2graph_early": 2}, tables={"cnv": "copy_number"})
    own.entry["models"]["x2graph_early"] = {"type": "x2graph", "network": ["a", "b"], "settings": {"prune": False}}
    page = report(own)
    row = page[page.index("<h4>Ablation") :].partition("x2graph_early")[2].partition("</tr>")[0]
    assert pd.Series(row.split("</td>")[1:4]).str.partition(">")[2].tolist() == ["no", "yes", "2, in one graph"]
