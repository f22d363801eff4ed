import bz2
import csv
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest

from oncoprior.errors import InputError
from oncoprior.sources import matrix, table_file
from oncoprior.sources.matrix import read_numbers
from oncoprior.sources.table_file import TableFile
from tests.workbooks import workbook

CLEAN = "gene,P1,Zürich,P3\nTP53,1.5,-2.25,3\nESR1,,0.125,1200.5\nMYC,7,8,9\n"
VALUES = np.array([[1.5, -2.25, 3], [np.nan, 0.125, 1200.5], [7, 8, 9]], np.float32)


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",,", ",NA,").replace(",", " "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "grouped thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "padded": CLEAN.replace(",", " , "),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr under a title": ("Results\n" + CLEAN).replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "titles": "Results, final,,\nExported today\n,,,\n\n" + CLEAN,
    "banner": ",Values,,\n" + CLEAN,
    "comments": "# one\n#two\n" + CLEAN.replace("MYC", "# three\n\nMYC") + "# four\n",
    "marked header": "#" + CLEAN,
    "r header": CLEAN.removeprefix("gene,"),
    "excel hint": "sep=,\n" + CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "gz": gzip.compress(CLEAN.encode()),
    "bz2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(table=CLEAN),
    "xlsx": workbook({"a": "Title\n" + CLEAN}),
    "parquet": pd.read_csv(io.StringIO(CLEAN), index_col=0).to_parquet(),
}


def saved(folder, content):
    path = folder / "table"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def numbers(path):
    table = TableFile.open(path)
    labels, values = read_numbers(table, [0], list(range(1, len(table.header))))
    return table.header[1:], labels[0], values


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_reads_alike(tmp_path, form):
    header, genes, values = numbers(saved(tmp_path, SAVED[form]))
    assert (header, genes) == (["P1", "Zürich", "P3"], ["TP53", "ESR1", "MYC"])
    np.testing.assert_array_equal(values, VALUES)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no table"),
        (pd.DataFrame().to_parquet(), "holds no table"),
        (CLEAN.replace("0.125", "high"), "'high' in row 'ESR1', column 'Zürich'"),
        (CLEAN.replace("0.125", "inf"), "not a finite number"),
        (CLEAN + "EGFR,1\n", "'EGFR,1' has 2 cells"),
        ("gene,a,b,c,d\nTP53,1,2\nMYC,3,4\nESR1,5,6\n", "'TP53,1,2' has 3 cells"),
        ("gene\ta\tb\nTP53\t1,234\t532\n", "'1,234' could be a decimal"),
        ("gene\ta\tb\nTP53\t1.234\t532\n", "'1.234' could be a decimal"),
        (SAVED["gz"][:-20], "cannot be read"),
        (SAVED["xz"][:-20], "cannot be read"),
        (SAVED["parquet"][:-20], "cannot be read"),
        (zipped(a=CLEAN, b=CLEAN), "holds 2 files"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS pointer"),
        ("<!DOCTYPE html>\n<p>Not found</p>", "web page"),
        (bytes(range(256)), "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_bad_files_are_refused_in_one_line(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause) as error:
        numbers(saved(tmp_path, content))
    assert "\n" not in str(error.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no file .*absent\.csv"):
        TableFile.open(tmp_path / "absent.csv")


@pytest.mark.parametrize("form", ["clean", "gz", "parquet"])
def test_too_many_values_are_refused(tmp_path, monkeypatch, form):
    monkeypatch.setattr(matrix, "MAX_CELLS", 8)
    with pytest.raises(InputError, match="over 8 values"):
        numbers(saved(tmp_path, SAVED[form]))


def test_quoted_line_ends_survive_block_boundaries(tmp_path, monkeypatch):
    monkeypatch.setattr(table_file, "_BLOCK_BYTES", 7)
    rows = [[f"P{n}", f'line\n"{n}"\nend, really'] for n in range(30)]
    text = io.StringIO()
    csv.writer(text).writerows([["sample", "note"], *rows])
    columns = TableFile.open(saved(tmp_path, text.getvalue())).text()
    assert [list(row) for row in zip(*(column.to_pylist() for column in columns), strict=True)] == rows


@pytest.mark.parametrize("below", ["z", '"quoted"', '5" wide'])
def test_a_quote_that_never_closes_is_refused(tmp_path, below):
    table = TableFile.open(saved(tmp_path, f'id\tclass\tnote\na\tx\t3" long\nb\tx\t"big\nc\ty\t{below}\n'))
    with pytest.raises(InputError, match="'\"big' has no closing quote"):
        table.text()


def test_blocks_of_every_kind_join_up(tmp_path, monkeypatch):
    monkeypatch.setattr(table_file, "_BLOCK_BYTES", 2000)
    expected = np.random.default_rng(0).normal(size=(300, 60)).round(4)
    expected[[5, 150], 3], expected[250, 0] = np.nan, 1234.5
    text = pd.DataFrame(expected, [f"g{n}" for n in range(300)]).to_csv(na_rep="NA")
    text = text.replace("g100,", "# note\ng100,").replace("1234.5", '"1,234.5"')
    _, genes, values = numbers(saved(tmp_path, text))
    assert genes == [f"g{n}" for n in range(300)]
    np.testing.assert_array_equal(values, expected.astype(np.float32))


def test_bytes_that_are_not_utf8_far_down_a_file_are_refused(tmp_path):
    content = b"id\tb\tc\n" + b"P1\t2\t3\n" * 150_000 + "Zürich\t2\t3\n".encode("cp1252")
    with pytest.raises(InputError, match="save it as UTF-8"):
        TableFile.open(saved(tmp_path, content)).text([0])


def test_valid_utf8_is_never_taken_for_another_encoding(tmp_path):
    assert TableFile.open(saved(tmp_path, "gene,P1,≥50\nTP53,1.5,2\n")).header[2] == "≥50"
