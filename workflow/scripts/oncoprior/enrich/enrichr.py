"""Enrichment by the Enrichr web service. It is sent gene names, and nothing about patients."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import requests

from oncoprior.enrich.enrichment import Overlaps, Universe, enrich
from oncoprior.errors import InputError
from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.libraries import read_gene_sets
from oncoprior.sources.download_content import BadContent, check_head
from oncoprior.sources.gene_names import GeneNames
from oncoprior.sources.http import Session, describe, host

ENRICHR_URL = "https://maayanlab.cloud"


def enrich_live(
    gene_lists: dict[str, list[str]],
    library_name: str,
    background: list[str],
    url: str = ENRICHR_URL,
    positions: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """The table of `enrich`, with the service's overlaps and p-values."""
    try:
        with Session() as session:
            if positions is not None:  # The service counts only genes, so it gives the library and no more.
                return enrich(gene_lists, _library(session, url.rstrip("/"), library_name), background, positions)
            return _enrich(session, url.rstrip("/"), gene_lists, library_name, background)
    except requests.RequestException as error:
        reason = describe(error)
    except (BadContent, LookupError, TypeError):
        reason = f"no usable answer for the library {library_name!r}, whose name is case-sensitive"
    raise InputError(f"Enrichr at {host(url)} failed ({reason}); try later, or test against a downloaded library.")


def _enrich(
    session: Session, url: str, gene_lists: dict[str, list[str]], library_name: str, background: list[str]
) -> pd.DataFrame:
    def post(route: str, **options: Any) -> Any:
        return session.ask("POST", f"{url}/speedrichr/api/{route}", **options).json()

    def lines(genes: pa.Array) -> str:
        return "\n".join(genes.to_pylist()).upper()

    # With a custom background the service leaves out the terms' sizes, so they come from the library itself.
    universe = Universe(_library(session, url, library_name), background)
    term_numbers = {term: number for number, term in enumerate(universe.terms)}
    background_id = post("addbackground", data={"background": lines(universe.genes)})["backgroundid"]
    tables = []
    for name, genes in gene_lists.items():
        listed = universe.genes.take(universe.rows(genes))
        if not len(listed):
            continue
        added = post("addList", files={"list": (None, lines(listed)), "description": (None, "oncoprior")})
        form = {"userListId": added["userListId"], "backgroundid": background_id, "backgroundType": library_name}
        # A row is: rank, term, p, odds ratio, combined score, genes, then adjusted and older p-values.
        rows = sorted(post("backgroundenrich", data=form)[library_name], key=lambda row: row[1])
        hits = [universe.genes.take(universe.rows(row[5])).to_pylist() for row in rows]
        found = Overlaps(
            terms=np.array([term_numbers[row[1].strip()] for row in rows], np.int64),
            counts=np.array([len(names) for names in hits], np.int64),
            genes=pa.array([";".join(names) for names in hits], pa.large_string()),
            list_size=len(listed),
        )
        tables.append(universe.table(name, found, np.array([row[2] for row in rows], float)))
    return universe.join(tables)


def _library(session: Session, url: str, name: str) -> GeneSets:
    content = session.ask("GET", f"{url}/Enrichr/geneSetLibrary", params={"mode": "text", "libraryName": name}).content
    check_head(content)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "library.gmt")
        path.write_bytes(content)
        return read_gene_sets(path, GeneNames.empty())
