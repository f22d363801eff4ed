import numpy as np
import pandas as pd
import pytest

from tests.planted import planted_cohort, write_cohort


@pytest.fixture
def cohort(tmp_path, monkeypatch):
    """A planted table and its sheet, also as rna.tsv and sheet.csv in the working directory."""
    monkeypatch.chdir(tmp_path)
    table, labels = planted_cohort()
    write_cohort(tmp_path, table, labels)
    rows = np.arange(len(labels))
    sheet = pd.DataFrame({"subtype": labels, "site": np.array(["north", "south", "east"])[rows % 3]})
    sheet = sheet.assign(part=np.where(rows < 80, "training", "validation"), round=rows % 4 + 8, stage=rows // 60 + 1.0)
    sheet.to_csv("sheet.csv")
    return table, sheet
