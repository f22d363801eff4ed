import gzip
from pathlib import Path

import pytest

from oncoprior.cohort.tables import read_table
from oncoprior.sources.gene_names import GeneNames


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parents[2] / "cases"


@pytest.fixture(scope="session")
def read():
    """Reads a table by the names of the cases' genes, and of those whose Entrez ids are 1, 2 and 3."""
    names = GeneNames.read(Path(__file__).with_name("genes.tsv"))
    return lambda path, **settings: read_table(path, names, **settings)


@pytest.fixture
def write(tmp_path):
    """Writes rows whose cells are split by " | " as a tab-separated file."""

    def write(name, *rows):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = "".join(row.replace(" | ", "\t") + "\n" for row in rows).encode()
        path.write_bytes(gzip.compress(text) if name.endswith(".gz") else text)
        return path

    return write
