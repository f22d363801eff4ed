"""A dead download costs only what needs it, and a later run completes the study."""

import shutil
from html import unescape
from itertools import combinations

import pytest

from oncoprior.stages import incomplete
from tests.loopback import Loopback, Reply
from tests.planted import MARKERS
from tests.workflow.running import ONCOPRIOR, ROOT, SNAKEMAKE, attempt, own_study, planned, read_tsv, run, write_config

SETS = "".join(f"{name}\t\t" + "\t".join(genes) + "\n" for name, genes in MARKERS.items()).encode()
EDGES = "".join(f"{a}\t{b}\n" for genes in MARKERS.values() for a, b in combinations(genes, 2)).encode()
LATE = {"library.gmt": SETS, "edges.tsv": EDGES}


def test_dead_downloads_and_the_run_that_completes_the_study(tmp_path):
    folder = tmp_path / "study"
    config = own_study(folder, models=["logistic", "majority", "graphreg"], explain=["logistic"])
    (folder / "local.gmt").write_bytes(SETS)
    results = folder / "results/own"
    with Loopback() as server:
        late = LATE | {"sheet.csv": (folder / "sheet.csv").read_bytes()}
        urls = {file: server.route(f"/{file}", Reply(status=404)) for file in late}
        config["sources"] = {f"late_{file.split('.')[0]}": {"file": file, "urls": [urls[file]]} for file in late}
        config["sources"]["local"] = "local.gmt"
        config["enrichment"]["libraries"] = ["late_library", "local"]
        config["networks"] = {"own": {"sources": ["late_edges"]}}
        config["models"] = {"graphreg": {"network": "own", "settings": {"epochs": 2}}}
        config["cohorts"]["late"] = config["cohorts"]["own"] | {"samples": ["late_sheet"]}
        config["tasks"]["late"] = config["tasks"]["own"] | {"cohort": "late", "models": ["logistic"], "explain": []}
        write_config(folder, config | {"run": ["late", "own"]})
        status, printed = attempt(folder, *SNAKEMAKE, "--cores", "2", "--snakefile", ROOT / "workflow/Snakefile")
        assert status != 0
        assert "run the same command again" in printed
        scores = read_tsv(results / "metrics.tsv").query("metric == 'macro_auc'").set_index(["task", "model"])["mean"]
        assert set(scores.index) == {("own", "logistic"), ("own", "majority")}
        assert scores["own", "logistic"] > 0.9
        assert set(read_tsv(results / "enrichment.tsv")["library"]) == {"local"}
        top, rest = unescape((results / "report.html").read_text()).split("<h2>Conclusions")
        for said in ("This report is incomplete", "late lacks the scores", "own lacks the scores of graphreg"):
            assert said in top
        assert all(f"Could not download {name} " in top for name in ("late_library", "late_edges", "late_sheet"))
        assert "The best model is logistic" in rest
        assert "HTTP 404" in (results / "INCOMPLETE.txt").read_text()

        trained = {path: path.stat().st_ino for path in results.glob("tasks/own/models/*/*/model.safetensors")}
        assert len(trained) == 7
        for file, content in late.items():
            server.route(f"/{file}", content)
        printed = run(folder, *ONCOPRIOR, "run", "--cores", "2")
    assert "train own logistic" not in printed
    assert trained == {path: path.stat().st_ino for path in trained}
    assert len(read_tsv(results / "metrics.tsv").groupby(["task", "model"])) == 4
    assert "incomplete" not in (results / "report.html").read_text().lower()
    assert not (results / "INCOMPLETE.txt").exists()

    moved = shutil.move(folder, tmp_path / "moved")
    assert planned(moved) == []
    (moved / "resources/downloads/library.gmt").write_bytes(SETS.replace(b"G0", b"G9"))
    assert dict(planned(moved)).keys() == {"library", "enrich", "summary", "report", "provenance", "all"}


@pytest.mark.parametrize(
    ("dead", "kept"), [({"Enrichr"}, {"UniProt"}), ({"UniProt"}, {"Enrichr"}), ({"Enrichr", "UniProt"}, set())]
)
def test_only_a_dead_service_is_left_out(monkeypatch, tmp_path, dead, kept):
    finished = []

    def enrich_task(options, disease, **_):
        asked = {name for name, is_asked in {"Enrichr": options["enrichr"], "UniProt": disease}.items() if is_asked}
        assert not asked & dead
        finished.append(asked)

    monkeypatch.setattr(incomplete, "enrich_task", enrich_task)
    job = {
        "explanations": {},
        "libraries": {},
        "options": {"enrichr": ["KEGG"]},
        "disease": {"uniprot": "breast cancer"},
    }
    incomplete._enrich(job, f"{min(dead)} failed")
    assert finished == [kept]


def test_a_model_that_lacks_one_fold_is_not_scored(tmp_path):
    files = [tmp_path / f"{model}/fold_{fold}/predictions.parquet" for model in "ab" for fold in range(2)]
    for file in files[:3]:
        file.parent.mkdir(parents=True)
        file.touch()
    folds = {"a": list(map(str, files[:2])), "b": list(map(str, files[2:]))}
    assert incomplete._finished(folds) == {"a": folds["a"]}
