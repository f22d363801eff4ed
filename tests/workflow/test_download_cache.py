from tests.loopback import Loopback, closed_url
from tests.workflow.running import ONCOPRIOR, attempt, planned, run, write_config

SHEET = b"sample\tsubtype\nP1\tA\nP2\tB\n"


def study(name, url, cache):
    return {
        "study": name,
        "run": ["own"],
        "download_cache": str(cache),
        "gene_names": None,
        "enrichment": {"libraries": []},
        "sources": {"sheet": {"file": "sheet.tsv", "urls": [url]}},
        "cohorts": {"own": {"samples": ["sheet"], "tables": {"rna": {"source": "sheet"}}}},
        "tasks": {"own": {"cohort": "own", "label": "subtype", "models": ["logistic"], "final_model": "logistic"}},
    }


def test_a_cached_file_is_fetched_once_and_never_deleted(tmp_path):
    cache, first, second = tmp_path / "the {shared} cache", tmp_path / "first", tmp_path / "second"
    with Loopback() as server:
        write_config(first, study("first", server.route("/sheet.tsv", SHEET), cache))
        run(first, *ONCOPRIOR, "run", "downloads")
        moved = server.route("/moved.tsv", SHEET)
        write_config(first, study("first", moved, cache))
        assert planned(first, "downloads") == []
        write_config(second, study("second", moved, cache))
        run(second, *ONCOPRIOR, "run", "downloads", "--forceall")
        assert (second / "results/second/sources/sheet.tsv").read_bytes() == SHEET
        run(second, *ONCOPRIOR, "run", "downloads", "--delete-all-output")
        assert len(server.requests) == 1
    assert (cache / "sheet.tsv").read_bytes() == SHEET


def test_without_a_network_the_last_line_says_where_to_put_the_file(tmp_path):
    write_config(tmp_path, study("offline", closed_url() + "/sheet.tsv", tmp_path / "cache"))
    status, printed = attempt(tmp_path, *ONCOPRIOR, "run", "downloads")
    assert status != 0
    assert str(tmp_path / "cache/sheet.tsv") in printed.splitlines()[-1]
    assert "make demo" in printed.splitlines()[-1]
