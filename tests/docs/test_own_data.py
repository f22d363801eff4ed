"""Every `init` that the manual shows is taken, on files like those that it names."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from oncoprior.config import ROOT
from tests.cli.studies import command
from tests.planted import planted_cohort
from tests.workbooks import workbook


def test_every_example_of_init_writes_a_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, labels = planted_cohort(24, 12)
    sheet = labels.to_frame("Subtype").assign(site=np.resize(["north", "south"], 24), stage="II", age=50)
    sheet["split"] = np.resize(["train", "train", "test"], 24)
    sheet.to_csv("patients.csv")
    for name in ("expression", "olink", "other_cohort", "probes"):
        table.T.to_csv(f"{name}.csv")
    pd.concat([sheet, table.add_suffix("_rnaseq"), table.add_suffix("_cnv")], axis=1).to_csv("all.csv")
    Path("platform.tsv").write_text("ID\tGene Symbol\n1_at\tG1\n")
    Path("supplement.xlsx").write_bytes(workbook({"Expression": table.T.to_csv(), "Patients": sheet.to_csv()}))
    Path("quantified").mkdir()
    Path("quantified/P000.sf").write_text("Name\tLength\tEffectiveLength\tTPM\tNumReads\nG1\t900\t700\t1.5\t3\n")

    page = (ROOT / "docs/own-data.md").read_text().replace("\\\n", "")
    examples = re.findall(r"(?m)^oncoprior (init (\S+) .*)", page)
    assert len(examples) > 7
    for line, folder in examples:
        assert f"oncoprior check {folder}" in command(line)
