"""The four clusterers beside protclus, checked against its clusterings, and at the size of all of STRING."""

import gzip
import io
import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.timing import Result, best_seconds, in_new_process
from oncoprior.complexes.cluster import METHODS, find_complexes
from oncoprior.complexes.summary import best_matches
from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.network import Network

# protclus breaks these methods' ties by hash order, so they can agree with it but not equal it.
MIN_JACCARD = {"ipca": 0.60, "coach": 0.83}
MAX_COUNT_GAP = 0.10


def run(data: Path) -> Iterator[Result]:
    reference, string = data / "complex_reference", data / "kb" / "string"
    found = _cluster_file(string / "string_v11.5_gt700.tsv.gz", "mcode")
    check("mcode", found, reference / "string_gt700.mcode.tsv.gz")

    with tempfile.TemporaryDirectory() as folder:
        yeast = Path(folder) / "yeast.tsv"
        arcs = pd.read_csv(reference / "yeast.edges.tsv.gz", sep="\t", header=None)
        arcs[arcs[0] < arcs[1]].to_csv(yeast, sep="\t", header=False, index=False)
        for method in METHODS:
            # protclus can only start from a file, so both sides read the same one, a line an edge, on the clock.
            work = partial(_cluster_file, yeast, method, header=None)
            check(method, work(), reference / f"yeast.{method}.tsv.gz")
            seconds = best_seconds(work, repeats=5)
            yield Result(f"{method}, yeast", seconds, peer="protclus", peer_seconds=_protclus_seconds(yeast, method))

    for method in METHODS:
        start = time.perf_counter()
        _, peak = in_new_process(_count_complexes, string / "string_scale_standin.tsv.gz", method)
        yield Result(f"{method}, 6.1 million edges, with start-up and reading", time.perf_counter() - start, peak)


def check(method: str, found: GeneSets, reference: Path) -> None:
    """Raise unless the complexes equal protclus's or, for IPCA and COACH, agree with them in both directions."""
    with gzip.open(reference, "rt") as lines:
        expected = {str(number): line.split() for number, line in enumerate(lines)}
    if method not in MIN_JACCARD:
        if sorted(found.values()) != sorted(expected.values()):
            raise AssertionError(f"{method} no longer equals {reference.name}")
        return
    jaccard = min(best_matches(found, expected)[2].mean(), best_matches(expected, found)[2].mean())
    agreement = f"{method}: {len(found)} complexes against {len(expected)}, mean best-match Jaccard {jaccard:.3f}"
    if jaccard < MIN_JACCARD[method] or abs(len(found) / len(expected) - 1) > MAX_COUNT_GAP:
        raise AssertionError(f"{agreement}, which no longer agrees with {reference.name}")
    print(agreement)


def _cluster_file(path: Path, method: str, header: int | None = 0, progress: bool = False) -> GeneSets:
    table = pd.read_csv(path, sep="\t", header=header, engine="pyarrow", keep_default_na=False)
    return find_complexes(Network.from_pairs(table.iloc[:, 0], table.iloc[:, 1]), method, progress)


def _count_complexes(path: Path, method: str) -> int:
    return len(_cluster_file(path, method, progress=True))


def _protclus_seconds(path: Path, method: str) -> float:
    import protclus

    peer = getattr(protclus, method.upper())(str(path))
    with redirect_stdout(io.StringIO()):
        return best_seconds(peer.cluster, repeats=1, warm_up=False)
