"""Enrichment by the Enrichr web service, through gseapy. It is sent gene names, and nothing about patients."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import requests
from gseapy.enrichr import EnrichrAPI

from oncoprior.enrich.enrichment import Overlaps, Universe
from oncoprior.errors import InputError
from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.libraries import read_gene_sets
from oncoprior.sources import http
from oncoprior.sources.download_content import BadContent, check_head
from oncoprior.sources.gene_names import GeneNames

ENRICHR_URL = "https://maayanlab.cloud"


def enrich_live(
    gene_lists: GeneSets,
    library_name: str,
    background: list[str],
    url: str = ENRICHR_URL,
    positions: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """The table of `enrich`, with the service's overlaps and p-values."""
    # With a custom background the service leaves out the terms' sizes, so they come from the library itself.
    universe = Universe(fetch_library(library_name, url), background)
    if positions is not None:  # The service counts only genes, so it gives the library and no more.
        return universe.enrich(gene_lists, universe.bands(positions))
    return ask_service(universe, gene_lists, library_name, url)


def fetch_library(name: str, url: str = ENRICHR_URL) -> GeneSets:
    with _one_message(name, url), http.Session() as session, tempfile.TemporaryDirectory() as folder:
        address = f"{url.rstrip('/')}/Enrichr/geneSetLibrary"
        content = session.ask("GET", address, params={"mode": "text", "libraryName": name}).content
        check_head(content)
        path = Path(folder, "library.gmt")
        path.write_bytes(content)
        return read_gene_sets(path, GeneNames.empty())


def ask_service(universe: Universe, gene_lists: GeneSets, library_name: str, url: str = ENRICHR_URL) -> pd.DataFrame:
    def known(genes: list[str]) -> list[str]:
        return universe.genes.take(universe.rows(genes)).to_pylist()

    term_numbers, tables = {term: number for number, term in enumerate(universe.terms)}, []
    with _one_message(library_name, url), _TimedSession() as session:
        service = EnrichrAPI()
        service.speedrichr_url, service._session = f"{url.rstrip('/')}/speedrichr/api", session
        background = service.add_background([gene.upper() for gene in universe.genes.to_pylist()])["backgroundid"]
        for name, genes in gene_lists.items():
            if not (listed := known(genes)):
                continue
            added = service.add_list_speedrichr([gene.upper() for gene in listed], "oncoprior")
            rows = service.get_background_enrichment(added["userListId"], background, library_name).sort_values("Term")
            hits = [known(names.split(";")) for names in rows["Genes"]]
            found = Overlaps(
                terms=np.array([term_numbers[term.strip()] for term in rows["Term"]], np.int64),
                counts=np.array([len(names) for names in hits], np.int64),
                genes=pa.array([";".join(names) for names in hits], pa.large_string()),
                list_size=len(listed),
            )
            tables.append(universe.table(name, found, rows["P-value"].to_numpy(float)))
    return universe.join(tables)


class _TimedSession(http.Session):
    """gseapy's own session would wait for ever on a silent server."""

    def post(self, url: Any, *arguments: Any, **options: Any) -> requests.Response:
        return self.ask("POST", url, **options)


@contextmanager
def _one_message(library_name: str, url: str) -> Iterator[None]:
    try:
        yield
        return
    except requests.RequestException as error:
        reason = http.describe(error)
    except (BadContent, LookupError, TypeError, ValueError):
        reason = f"no usable answer for the library {library_name!r}, whose name is case-sensitive"
    raise InputError(f"Enrichr at {http.host(url)} failed ({reason}); try later, or test against a downloaded library.")
