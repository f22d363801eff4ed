import pandas as pd
import pytest

from oncoprior import InputError, init_study
from oncoprior.cli.workflow import split_folder
from oncoprior.config import read_yaml


@pytest.fixture
def init(tmp_path):
    def write(label="Subtype", **options):
        sheet = pd.DataFrame({"sample": list("uvwxyz"), "Subtype": list("AABBAB"), "days": 5, "dead": "no"})
        sheet.to_csv(path := tmp_path / "sheet.csv", index=False)
        return read_yaml(init_study(tmp_path / "study", {"rna": path}, path, label, **options))

    return write


@pytest.mark.parametrize(
    "slip",
    [{"label": "Subtyp"}, {"group": "site"}, {"drop": ["C"]}, {"survival": ("dead", "days")}, {"id_column": "x"}],
)
def test_init_can_be_repeated_after_a_slip(init, slip):
    with pytest.raises(InputError):
        init(**slip)
    assert init(survival=("days", "dead"))["cohorts"]["own"]["survival"] == {"time": "days", "event": "dead"}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("study -n", "--directory study -n"),
        ("--cores 2 study verdict", "--directory study --cores 2 verdict"),
        (
            "study --forcerun study/results/a.tsv results/b.tsv",
            "--directory study --forcerun results/a.tsv results/b.tsv",
        ),
        ("study --configfile study/more.yaml", "--directory study --configfile study/more.yaml"),
        ("--profile study", "--profile study"),
        ("--directory study", "--directory study"),
    ],
)
def test_the_studys_folder_may_stand_anywhere(tmp_path, monkeypatch, words, expected):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study").mkdir()
    (tmp_path / "study/config.yaml").touch()
    directory, others = split_folder(words.split())
    assert " ".join(directory + others) == expected
