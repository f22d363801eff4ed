"""The page of a failed run shows all that did finish."""

from oncoprior.report.blocks import Gaps
from oncoprior.stages import incomplete


def test_a_verdict_is_shown_though_its_model_has_no_score(task, report, tmp_path):
    whole, own = task(skills={"logistic": 2, "gincco_dpclus": 1}, genes=list("ABCDEFGH")), task()
    own.entry, own.tables = whole.entry, own.tables | {name: whole.tables[name] for name in ("verdicts", "controls")}
    report(own)  # for its files
    job = {
        "tables": {file.stem: str(file) for file in tmp_path.glob("*.parquet")},
        "predictions": {"mine": str(tmp_path / "calls0")},
        "sheets": {"mine": str(tmp_path / "sheet0")},
        "tasks": [own.entry],
        "about": {"study": "s", "seed": 0, "preset": None, "simulated": False, "data_note": None},
        "page": str(tmp_path / "incomplete.html"),
        "charts": str(tmp_path / ".charts"),
    }
    job["about"]["verdict"] = {"nulls": 19, "metric": "macro_auc"}
    incomplete._report(job, Gaps(["mine lacks the scores of gincco_dpclus."], []))
    page = (tmp_path / "incomplete.html").read_text(encoding="utf-8")
    assert "The only model is logistic" in page
    assert "gincco_dpclus: The prior helped" in page
