"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from itertools import combinations

import pytest
import yaml
from typer.testing import CliRunner

from oncoprior import check_study
from oncoprior.cli.main import app
from oncoprior.config import ROOT, merge, read_yaml
from tests.planted import MARKERS, planted_cohort

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


@pytest.fixture
def labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, labels = planted_cohort()
    labels = labels.map({"A": "Basal", "B": "LumA", "C": "LumB"}).mask(labels.index < "P005", "Normal")
    table.T.to_csv("expression.csv")
    labels.to_frame("Subtype").assign(months=12, died=0).to_csv("patients.csv")
    names = [f"HGNC:{number}\t{gene}\t\t\t{number}\t\n" for number, gene in enumerate(table, 1)]
    header = "hgnc_id\tsymbol\talias_symbol\tprev_symbol\tentrez_id\tensembl_gene_id\n"
    (tmp_path / "hgnc_complete_set.txt").write_text(header + "".join(names))
    pairs = [pair for genes in MARKERS.values() for pair in combinations(genes, 2)]
    (tmp_path / "edges.tsv").write_text("".join(f"{first}\t{second}\n" for first, second in pairs))
    return labels


def test_the_own_cohort_commands_and_edits(labels, tmp_path):
    for command in example("own-data.md", "sh").splitlines()[:2]:
        result = CliRunner().invoke(app, shlex.split(command)[1:], catch_exceptions=False)
    assert "class: Normal" in result.output

    study = tmp_path / "my_study"
    (study / "pam50.txt").write_text("G1\nG2\n")
    (study / "my_pathways.gmt").write_text("pathway\t\tG3\tG4\n")
    edited = merge(read_yaml(study / "config.yaml"), yaml.safe_load(example("own-data.md", "yaml")))
    (study / "config.yaml").write_text(yaml.safe_dump(edited | {"gene_names": None}))
    kept = check_study(study).set_index(["step", "subject"])["kept"]
    assert kept["class", "Luminal"] == labels.str.startswith("Lum").sum()
    assert kept["excluded genes", ""] == 78


def test_the_python_example(labels):
    scope = {"labels": labels}
    exec(example("own-data.md", "python"), scope)
    assert sorted(scope["complexes"].values()) == sorted(map(sorted, MARKERS.values()))
    assert scope["model"].score(scope["table"], labels) > 0.6


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
