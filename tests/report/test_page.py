import re
from html import unescape
from xml.etree import ElementTree

import pandas as pd
import pytest

from oncoprior.errors import InputError

SURVIVAL = {"time": "days", "event": "dead"}
AWKWARD = ["<script>alert(1)</script>", r"$\frac{a$", "_hidden", "../../up", '=1+"x"\'', "乳癌\x0b"]
BRCA_CNV = {"name": "brca_cnv", "cohort": "brca", "tables": {"cnv": "copy_number"}, "label": "Subtype_mRNA"}


def svg_texts(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


def test_conclusions_come_first_and_name_the_best_its_equals_and_the_beaten(task, report):
    page = unescape(report(task(skills={"svm": 0.2, "logistic": 2.5, "xgboost": 2.45})))
    top = page[: page.index('id="audit"')]
    assert "The best model is logistic" in top
    assert "can't tell logistic apart from xgboost." in top
    assert "Ruled out as the best: svm." in top
    assert "largest class gives 0.500." in top
    assert "not for diagnosis" in top


def test_a_lone_model_that_guesses_is_called_so(task, report):
    page = report(task(skills={"gincco_dpclus": 0}), simulated=True, data_note="Only <b>500</b> genes.")
    assert "The only model is gincco_dpclus" in page
    assert "not been shown to beat a guess" in page
    assert "not tested for gincco_dpclus" in page
    assert page.index("The data is simulated") < page.index("Only &lt;b&gt;500") < page.index("<h2>Conclusions")
    assert "Kaplan-Meier" not in page


def test_awkward_names_stay_text_and_no_sample_is_named(task, report, tmp_path):
    own = task(classes=AWKWARD, skills={"gincco_dpclus": 3}, genes=[*AWKWARD, "last"], survival=SURVIVAL)
    page = report(own)
    assert "<script" not in page
    assert all(name in unescape(page) for name in AWKWARD)
    assert all(link.startswith(("#", "data:")) for link in re.findall(r'(?:src|href)="([^"]*)', page))
    assert "duplicates (2 pairs)" in page
    assert "The prior helped: macro AUC" in page
    assert "ESR1, FOXA1, GATA3" in page
    assert "complex_7" not in page

    files = [path for path in (tmp_path / "figures").rglob("[!.]*.*") if path.is_file()]
    assert not any("SECRET" in text for text in (page, *(path.read_text(encoding="utf-8") for path in files)))
    assert all(re.fullmatch(r"\w+\.(svg|tsv)", path.name, re.ASCII) and path.parent.name == "mine" for path in files)
    texts = {path.stem: svg_texts(path) for path in files if path.suffix == ".svg"}
    assert texts.keys() == {path.stem for path in files if path.suffix == ".tsv"}
    assert len(texts) == page.count("<img") == 11
    assert r"$\frac{a$" in texts["confusion"]
    assert any(text.startswith("_hidden: ") for text in texts["survival"])


def test_a_hundred_classes(task, report, tmp_path):
    own = task(classes=[f"type {number}" for number in range(100)], size=600, survival=SURVIVAL)
    assert "Only the 14 largest classes" in report(own)
    confusion = pd.read_csv(tmp_path / "figures/mine/confusion.tsv", sep="\t")
    right = confusion.loc[confusion["label"] == confusion["call"], "calls"].sum()
    assert (len(confusion), right) == (10_000, (own.predictions["label"] == own.predictions["call"]).sum())


@pytest.mark.parametrize(
    ("changes", "simulated", "shown"),
    [
        ({}, False, True),
        ({}, True, False),
        ({"label": "ER_status"}, False, False),
        ({"cohort": "own"}, False, False),
        ({"models": {"x2graph_mondo": {"type": "x2graph", "network": "own"}}}, False, False),
    ],
)
def test_published_scores_stand_only_beside_their_own_task_and_model(task, report, changes, simulated, shown):
    page = report(task(skills={"x2graph_mondo": 2}, **BRCA_CNV | changes), simulated=simulated)
    assert ("paper 0.7239" in page) == shown
    assert "from the full cohorts" in page or not shown


def test_ablation(task, report):
    page = report(task(skills={"x2graph_mondo": 2, "x2graph_no_ids": 1, "x2graph_early": 2}, **BRCA_CNV))
    table = page[page.index("<h4>Ablation") :].partition("</table>")[0]
    assert re.findall(r"paper ([\d.]+)", table) == ["0.8892", "0.6561", "0.7068", "0.3783", "0.8792", "0.6137"]
    assert "x2graph_early" in table


def test_complexes_controls_and_external_validation(task, report):
    sizes = dict.fromkeys(["complexes", "genes", "min_size", "max_size", "mean_size", "weights", "dense_weights"], 7)
    recovery = {"known": 5, "recall": 0.4321, "precision": 0.1, "f_score": 0.2, "mean_best_jaccard": 0.3}
    complexes = pd.DataFrame([{"cohort": "metabric", "table": "rna", "name": "dpclus"} | sizes | recovery])
    external = pd.DataFrame({"metric": ["accuracy", "balanced_accuracy", "macro_auc", "macro_f1"]}).assign(
        validation="away", model="svm", mean=[0.6, 0.7, 0.8, 0.9], low=0.5, high=1, genes=9, classes=2, samples=50
    )
    external["seen_in_training"] = 1234
    own = task("metabric_pam50", skills={"gincco_dpclus": 2}, genes=list("abcdefg"), cohort="metabric")
    own.entry["label"] = "Pam50Subtype"
    page = report(own, tables={"complexes": complexes, "external": external})
    for words in ("paper 19,545", "0.432", "paper 0.6487 ± 0.0879", "balanced accuracy is 0.700 for svm"):
        assert words in page
    assert "1,234 more were left out" in page


def test_a_missing_survival_column_leaves_no_output(task, report, tmp_path):
    with pytest.raises(InputError, match="no column 'weeks'"):
        report(task(survival={"time": "weeks", "event": "dead"}))
    assert not (tmp_path / "report.html").exists()
    assert not (tmp_path / "figures").exists()


def test_reasons_to_distrust_a_score_stand_beside_it(task, report):
    own = task()
    own.tables["audit"].loc[len(own.tables["audit"])] = {
        "of": "tasks/mine/splits",
        "step": "label leaks in rna",
        "reason": "WARNING: a near-perfect marker alone: ESR1 (for A)",
    }
    top = report(own).partition('id="audit"')[0]
    assert "Label leaks in rna: a near-perfect marker alone: ESR1 (for A)." in top
