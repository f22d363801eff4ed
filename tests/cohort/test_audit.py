from pathlib import Path

import pandas as pd

from oncoprior.audit import CLASS, READ_AS, WARNING, Step, audit_table, read_as, stored_steps, table_steps
from oncoprior.report.audit import audit_blocks
from oncoprior.storage import read_details, read_parquet, write_parquet

STEPS = [
    Step(CLASS, "samples", 9, 4, "", subject="WARNING: class 2"),
    Step("mixed scales", "samples", 9, 9, "some look logged", WARNING, examples="'SECRET'"),
]


def test_steps_come_back_from_files_and_tables(tmp_path):
    write_parquet(pd.DataFrame({"a": [1]}), tmp_path / "table", steps=STEPS, inferred={"scale": "log"})
    steps = stored_steps(read_details(tmp_path / "table"))
    assert steps == [Step(READ_AS, "", None, None, "log", subject="scale"), *STEPS]
    write_parquet(audit_table([("cohorts/own/rna/table", steps)]), tmp_path / "audit")
    audit = read_parquet(tmp_path / "audit")
    assert list(audit)[:6] == ["of", "step", "unit", "before", "kept", "reason"]
    assert table_steps(audit) == steps


def test_check_shows_warnings_and_examples():
    assert STEPS[1].line().endswith("9 of 9         samples  WARNING: some look logged: 'SECRET'")
    assert read_as({"scale": "log"})[0].line().split() == ["read", "as:", "scale", "log"]


def test_a_report_shows_warnings_and_no_examples():
    shown = repr(list(audit_blocks([], audit_table([("cohorts/own/rna/table", STEPS[1:])]))))
    assert "WARNING: some look logged" in shown
    assert "SECRET" not in shown


def test_steps_of_five_fields_become_records():
    written = [
        ["class Luminal A", "samples", 9, 4, ""],
        ["label leaks in rna", "features", 5, 4, "WARNING: left out"],
        ["groups", "samples", 9, 8, "those that look like duplicates (1 pairs, such as P1 and P(2))"],
        ["annotation columns", "samples", 10, 9, "not used: 'P3'"],
    ]
    assert stored_steps({"steps": written}) == [
        Step(CLASS, "samples", 9, 4, "", subject="Luminal A"),
        Step("label leaks in rna", "features", 5, 4, "left out", WARNING),
        Step("groups", "samples", 9, 8, "those that look like duplicates (1 pairs)", examples="such as P1 and P(2)"),
        Step("annotation columns", "samples", 10, 9, "not used", examples="'P3'"),
    ]


def test_the_steps_of_a_table_from_the_first_release_open():
    details = read_details(Path(__file__).parents[1] / "formats/version_1/table.parquet")
    counted = [step for step in stored_steps(details) if step.step != READ_AS]
    assert counted
    assert [list(step[:5]) for step in counted] == details["steps"]
