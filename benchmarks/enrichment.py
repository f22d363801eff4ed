"""Enrichment of many gene lists against DisGeNET, beside gseapy's offline test."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import gseapy
import numpy as np

from benchmarks.timing import Result, best_seconds
from oncoprior.enrich.enrichment import enrich

LISTS = 20


def run(data: Path) -> Iterator[Result]:
    with gzip.open(data / "kb/enrichr/DisGeNET.gmt.gz", "rt") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    library = {row[0]: [gene for gene in row[2:] if gene] for row in rows}
    background = sorted({gene for genes in library.values() for gene in genes})
    rng = np.random.default_rng(0)
    lists = {str(n): rng.choice(background, rng.integers(20, 200), False).tolist() for n in range(1000)}
    few = dict(list(lists.items())[:LISTS])

    def peer() -> None:
        for genes in few.values():
            gseapy.enrich(genes, library, background=background, outdir=None, no_plot=True)

    yield Result(
        f"enrichment, {LISTS} lists x DisGeNET",
        best_seconds(lambda: enrich(few, library, background)),
        peer="gseapy.enrich",
        peer_seconds=best_seconds(peer, repeats=1, warm_up=False),
    )
    seconds = best_seconds(lambda: enrich(lists, library, background), repeats=1, warm_up=False)
    yield Result(f"enrichment, {len(lists)} lists x DisGeNET", seconds)
