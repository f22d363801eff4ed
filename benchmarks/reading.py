"""The parsers on simulated files in native layouts at full size, beside a straightforward pandas reading."""

import gzip
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow_csv

from benchmarks.timing import Result, in_new_process
from oncoprior.cohort.tables import read_table
from oncoprior.knowledge.build import read_network
from oncoprior.sources.gene_names import GeneNames

Reader = Callable[[Path, GeneNames], tuple[int, ...]]

_BIOGRID_TITLES = (
    "#BioGRID Interaction ID;Entrez Gene Interactor A;Entrez Gene Interactor B;BioGRID ID Interactor A;"
    "BioGRID ID Interactor B;Systematic Name Interactor A;Systematic Name Interactor B;Official Symbol Interactor A;"
    "Official Symbol Interactor B;Synonyms Interactor A;Synonyms Interactor B;Experimental System;"
    "Experimental System Type;Author;Publication Source;Organism ID Interactor A;Organism ID Interactor B"
)
_BIOGRID_USED = [f"{title} Interactor {side}" for title in ("Official Symbol", "Organism ID") for side in "AB"]


def run(data: Path) -> Iterator[Result]:
    names = GeneNames.read(next((data / "kb/genes").glob("hgnc_complete_set*")))
    genes = pd.Series({symbol: name for name, symbol in names.known.items() if name.isdigit()})
    cases = [
        ("METABRIC layout, 20,603 x 1,980", lambda path: write_matrix(path, genes[:20_603], 1980, 14), MATRIX),
        ("20,000 genes x 1,000", lambda path: write_matrix(path, genes[:20_000], 1000, 4), MATRIX),
        ("20,000 genes x 10,000", lambda path: write_matrix(path, genes[:20_000], 10_000, 3), (our_matrix, {})),
        ("STRING layout, 12 million rows", lambda path: write_string(path, genes[:19_400], 6_000_000), STRING),
        ("BioGRID layout, 1.4 million rows", lambda path: write_biogrid(path, genes[:29_000], 1_400_000), BIOGRID),
    ]
    for case, write, (ours, peers) in cases:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "source"
            names.save(path.with_name("names"))
            write(path)
            title = f"read {case} (simulated, {path.stat().st_size / 1e6:.0f} MB)"
            (seconds, size), peak = in_new_process(_timed, ours, path)
            if not peers:
                yield Result(title, seconds, peak)
            for name, peer in peers.items():
                (peer_seconds, peer_size), peer_peak = in_new_process(_timed, peer, path)
                if size != peer_size:
                    raise AssertionError(f"{case}: {size} here, but {peer_size} with {name}")
                yield Result(title, seconds, peak, name, peer_seconds, peer_peak)


def _timed(reader: Reader, path: Path) -> tuple[float, tuple[int, ...]]:
    names = GeneNames.load(path.with_name("names"))
    # pandas would use every core, whatever OMP_NUM_THREADS says.
    pd.set_option("mode.max_threads", pa.cpu_count())
    start = time.perf_counter()
    size = reader(path, names)
    return time.perf_counter() - start, size


def write_matrix(path: Path, genes: pd.Series, samples: int, decimals: int) -> None:
    random = np.random.default_rng(0)
    # Formatting every cell afresh would take longer than the benchmark, so rows are windows on a long run of cells.
    cells = [f"{value:.{decimals}f}" for value in 5 + random.gamma(1.5, 1.2, 1_000_000)]
    with path.open("w") as file:
        print("Hugo_Symbol", "Entrez_Gene_Id", *(f"MB-{n:04}" for n in range(samples)), sep="\t", file=file)
        for (symbol, entrez), start in zip(
            genes.items(), random.integers(len(cells) - samples, size=len(genes)), strict=True
        ):
            print(symbol, entrez, "\t".join(cells[start : start + samples]), sep="\t", file=file)


def write_string(path: Path, genes: pd.Series, pairs: int) -> None:
    random = np.random.default_rng(0)
    proteins = pa.array([f"9606.ENSP{n:011}" for n in random.choice(500_000, len(genes), replace=False)])
    first, second = random.integers(len(genes), size=(2, pairs))
    first, second, scores = np.r_[first, second], np.r_[second, first], np.tile(random.integers(150, 1000, pairs), 2)
    order = np.argsort(first, kind="stable")
    links = {
        "protein1": proteins.take(first[order]),
        "protein2": proteins.take(second[order]),
        "combined_score": scores[order],
    }
    with gzip.open(path, "wb", compresslevel=2) as file:
        _write(file, links, " ")
    with path.with_name("info").open("wb") as file:
        _write(file, {"#string_protein_id": proteins, "preferred_name": list(genes.index)}, "\t")


def write_biogrid(path: Path, genes: pd.Series, rows: int) -> None:
    random = np.random.default_rng(0)
    ends = random.integers(len(genes), size=(2, rows))
    symbols, entrez = pa.array(list(genes.index)), pa.array(list(genes))

    def both(values: pa.Array) -> list[pa.Array]:
        return [values.take(end) for end in ends]

    def labels(pattern: str) -> list[pa.Array]:
        return both(pa.array([pattern.format(n) for n in range(len(genes))]))

    def same(*texts: str) -> list[pa.Array]:
        return [pa.repeat(text, rows) for text in texts]

    columns = [
        *(np.arange(rows), *both(entrez), *labels("1{0:05}"), *same("-", "-"), *both(symbols)),
        *(*labels("A{0}|BC{0}|DEF{0}|G{0}L"), *same("Affinity Capture-MS", "physical")),
        *(labels("Author{0} A (2020)")[0], labels("PUBMED:3{0:07}")[0], *same("9606")),
        random.choice([9606, 10090], rows, p=[0.93, 0.07]),
        *same(
            "High Throughput",
            "-",
            "-",
            "high-confidence interactions, scored against a panel of controls",
            "-",
            "BIOGRID",
        ),
        *(*labels("P{0:05}"), *labels("A0A{0:05}|Q{0:05}"), *labels("NP_00{0:07}|NP_01{0:07}|NP_{0:06}")),
        *same(*"------", "Homo sapiens", "Homo sapiens"),
    ]
    titles = _BIOGRID_TITLES.split(";")
    titles += [f"Other {n}" for n in range(len(columns) - len(titles))]
    with path.open("wb") as file:
        _write(file, dict(zip(titles, columns, strict=True)), "\t")


def _write(file: IO[bytes] | gzip.GzipFile, columns: dict[str, object], separator: str) -> None:
    file.write(f"{separator.join(columns)}\n".encode())
    options = arrow_csv.WriteOptions(include_header=False, delimiter=separator, quoting_style="none")
    arrow_csv.write_csv(pa.table(columns), file, options)


def our_matrix(path: Path, names: GeneNames) -> tuple[int, ...]:
    return read_table(path, names).values.shape


def pandas_matrix(path: Path, names: GeneNames) -> tuple[int, ...]:
    table = pd.read_csv(path, sep="\t", index_col=0, dtype={"Entrez_Gene_Id": str})
    symbols = table.pop("Entrez_Gene_Id").map(names.known)
    return table.groupby(symbols.to_numpy()).mean().T.astype(np.float32).shape


def our_string(path: Path, names: GeneNames) -> tuple[int, ...]:
    return (read_network([path, path.with_name("info")], "string", names)[0].edge_count,)


def pandas_string(path: Path, names: GeneNames) -> tuple[int, ...]:
    links = pd.read_csv(path, sep=" ", compression="gzip")
    symbols = pd.read_csv(path.with_name("info"), sep="\t", index_col=0, keep_default_na=False)["preferred_name"]
    edges = pd.DataFrame({"a": links["protein1"].map(symbols), "b": links["protein2"].map(symbols)})
    return (len(edges[edges["a"] < edges["b"]].drop_duplicates()),)


def our_biogrid(path: Path, names: GeneNames) -> tuple[int, ...]:
    return (read_network([path], "biogrid", names)[0].edge_count,)


def pandas_biogrid(path: Path, names: GeneNames) -> tuple[int, ...]:
    return _human_pairs(pd.read_csv(path, sep="\t", keep_default_na=False, low_memory=False))


def tuned_pandas_biogrid(path: Path, names: GeneNames) -> tuple[int, ...]:
    return _human_pairs(pd.read_csv(path, sep="\t", keep_default_na=False, usecols=_BIOGRID_USED))


def _human_pairs(rows: pd.DataFrame) -> tuple[int, ...]:
    columns = _BIOGRID_USED
    rows = rows[(rows[columns[2:]] == 9606).all(axis=1)]
    a, b = rows[columns[0]], rows[columns[1]]
    edges = pd.DataFrame({"a": a.where(a < b, b), "b": b.where(a < b, a)})
    return (len(edges[a != b].drop_duplicates()),)


MATRIX = our_matrix, {"pandas": pandas_matrix}
STRING = our_string, {"pandas": pandas_string}
BIOGRID = our_biogrid, {"pandas": pandas_biogrid, "pandas, four columns only": tuned_pandas_biogrid}
