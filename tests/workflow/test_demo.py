import hashlib
import json
import re

import networkx
import pytest
import yaml

from oncoprior import Network
from tests.workflow.running import ONCOPRIOR, read_tsv, run

pytestmark = pytest.mark.xdist_group("demo")

TASKS = {"brca_cnv": ("brca", "Subtype_mRNA"), "metabric_pam50": ("metabric", "Pam50Subtype")}


@pytest.fixture
def results(demo):
    return demo / "results/demo"


def test_every_model_finds_the_planted_signal(results):
    scores = read_tsv(results / "metrics.tsv").query("metric == 'macro_auc'").set_index(["task", "model"])["mean"]
    assert {("brca_cnv", "x2graph"), ("metabric_pam50", "gincco_dpclus"), ("brca_cnv", "ensemble")} <= {*scores.index}
    assert scores.min() > 0.85


@pytest.mark.parametrize(
    ("task", "model"), [("brca_cnv", "x2graph"), ("brca_cnv", "xgboost"), ("metabric_pam50", "gincco_dpclus")]
)
def test_explanations_point_at_planted_genes(results, task, model):
    cohort, label = TASKS[task]
    truth = json.loads((results / "simulated/truth.json").read_text())[cohort][label]
    planted = {gene for genes in truth.values() for gene in genes}
    ranked = read_tsv(results / "importance.tsv").query("task == @task and model == @model and `class` == '(all)'")
    top = ranked.nsmallest(5 if model.startswith("gincco") else 20, "rank")
    genes = [gene for unit in top["members"].fillna(top["unit"]) for gene in unit.split()]
    assert len(planted) < 150, "of 600 genes, so chance is under a quarter"
    assert sum(gene in planted for gene in genes) / len(genes) >= 0.6


def test_the_verdict_is_that_the_prior_helped(results):
    verdicts = read_tsv(results / "verdicts.tsv").set_index(["model", "null"])
    assert verdicts.loc[("gincco_dpclus", "random complexes"), "outcome"] == "helped"


def test_the_report_says_that_the_data_is_simulated(results):
    above_the_results = (results / "report.html").read_text().partition("<h2")[0]
    assert "The data is simulated." in above_the_results


def test_the_graph_of_ginccos_top_genes_has_the_edges_of_its_clusterings_network(results):
    graph = networkx.read_graphml(results / "tasks/metabric_pam50/explain/gincco_dpclus/neighbourhood.graphml")
    (file,) = results.glob("cohorts/metabric/*/networks/*.parquet")
    expected = Network.load(file).to_networkx().subgraph(graph)
    assert expected.number_of_edges() > 20
    assert set(map(frozenset, graph.edges)) == set(map(frozenset, expected.edges))


def test_provenance_names_settings_inputs_packages_and_costs(results):
    folder = results / "provenance"
    assert yaml.safe_load((folder / "config.yaml").read_text())["task_defaults"]["final_model"] == "ensemble"
    source = read_tsv(folder / "inputs.tsv").set_index("source").loc["hgnc"]
    assert source["sha256"] == hashlib.sha256((results / "simulated/hgnc_complete_set.txt").read_bytes()).hexdigest()
    assert {"python", "torch", "xgboost", "oncoprior"} <= set(read_tsv(folder / "packages.tsv")["package"])
    assert set(read_tsv(folder / "seeds.tsv")["split_seed"]) == {0}
    rules = read_tsv(folder / "rules.tsv").set_index("rule")
    assert rules.loc["train", "jobs"] == len(list(results.glob("tasks/*/models/*/*/model.safetensors")))
    assert (rules.loc[["train", "report"], ["seconds", "peak_mb"]] > 0).all(axis=None)


def test_the_console_shows_progress_and_little_else(demo):
    lines = (demo / "console.txt").read_text().splitlines()
    jobs = int(lines[0].removesuffix(" jobs to run."))
    assert sum(bool(re.search(r"\[\d+/\d+\] .* gone, about .* left: ", line)) for line in lines) == jobs - 1
    assert lines[-2].startswith(f"Finished {jobs} jobs")
    assert lines[-1] == f"The report is {demo}/results/demo/report.html"


def test_a_second_run_has_nothing_to_do(demo):
    assert run(demo, *ONCOPRIOR, "demo").startswith("Nothing to be done")
