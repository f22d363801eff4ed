import tempfile

import pandas as pd

from oncoprior import check_study
from oncoprior.audit import stored_steps
from oncoprior.storage import read_details
from tests.workflow.running import ONCOPRIOR, own_study, run, write_config


def test_check_shows_the_steps_of_a_run_and_leaves_no_file(tmp_path, monkeypatch):
    folder, scratch = tmp_path / "a {study}", tmp_path / "scratch"
    write_config(folder, own_study(folder, drop=["C"], exclude_genes=["G1"]))
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    before = set(tmp_path.rglob("*"))
    audit = check_study(folder)
    assert set(tmp_path.rglob("*")) == before

    run(folder, *ONCOPRIOR, "run", "prepare", "--cores", "1")
    files = ["cohorts/own/samples.parquet", "cohorts/own/rna/table.parquet", "tasks/own/splits.parquet"]
    steps = pd.DataFrame([step for file in files for step in stored_steps(read_details(folder / "results/own" / file))])
    assert {"dropped classes", "excluded genes"} <= set(steps["step"])
    pd.testing.assert_frame_equal(audit.drop(columns="of"), steps.astype(audit.dtypes.drop("of")))
