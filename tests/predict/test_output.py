"""What --output may and may not replace."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from oncoprior import InputError, storage
from oncoprior.cli.main import app

STORED = Path(__file__).parents[1] / "formats/version_1"


@pytest.fixture(params=["predict", "cluster"])
def command(request, tmp_path):
    """The words up to --output, the file that they read, and how the output starts."""
    if request.param == "cluster":
        (given := tmp_path / "edges").write_text("from\tto\nA\tB\nA\tC\nB\tC\n")
        return ["cluster", str(given), "-o"], given, "A\tB\tC\n"
    storage.read_matrix(STORED / "table.parquet").T.rename_axis("gene").to_csv(given := tmp_path / "rna.tsv", sep="\t")
    return ["predict", str(STORED / "svm.safetensors"), "--table", f"rna={given}", "-o"], given, "sample\tcall\t"


def run(command, output):
    return CliRunner().invoke(app, [*command[0], str(output)], catch_exceptions=False)


def test_only_the_commands_own_output_is_replaced(command, tmp_path):
    output = tmp_path / "new/out.tsv"
    run(command, output)
    run(command, output)
    assert output.read_text().startswith(command[2])
    output.write_text(edited := output.read_text() + "my own remark\n")
    with pytest.raises(InputError, match="exists"):
        run(command, output)
    assert output.read_text() == edited


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mine", "exists"),
        ("link", "is a link"),
        ("dangling", "is a link"),
        (".", "is a folder"),
        ("mine/out.tsv", "no folder"),
        ("out.xlsx", "out.csv"),
    ],
)
def test_a_bad_output_is_refused_before_anything_is_read(command, tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    Path("mine").write_text("notes")
    Path("link").symlink_to("mine")
    Path("dangling").symlink_to("nowhere")
    command[1].unlink()
    with pytest.raises(InputError, match=message):
        run(command, name)
    assert Path("link").is_symlink() and Path("link").read_text() == "notes"


def test_a_pipe_is_written_to_if_it_has_a_reader(command, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(InputError, match="reader"):
        run(command, pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        run(command, pipe)
        assert reader.read().startswith(command[2])
    assert pipe.is_fifo()


def test_a_csv_gets_commas(command, tmp_path):
    for name in ("out.csv", "out.tsv"):
        run(command, tmp_path / name)
    assert pd.read_csv(tmp_path / "out.csv").equals(pd.read_csv(tmp_path / "out.tsv", sep="\t"))


def test_standard_output_gets_the_table_alone(command, tmp_path):
    # A link of our own, as /dev/stdout is one, so that a failure here harms nothing.
    (tmp_path / "stdout").symlink_to("/dev/fd/1")
    words = [sys.executable, "-c", "from oncoprior.cli.main import main; main()", *command[0], tmp_path / "stdout"]
    with (tmp_path / "caught").open("w") as caught:
        remarks = subprocess.run(words, stdout=caught, stderr=subprocess.PIPE, text=True, check=True).stderr
    run(command, tmp_path / "plain")
    assert (tmp_path / "caught").read_text() == (tmp_path / "plain").read_text()
    assert "Wrote" in remarks
