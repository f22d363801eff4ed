"""How many papers in UniProt's citation search name both a gene and a disease."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path

import requests
from tqdm import tqdm

from oncoprior.errors import InputError
from oncoprior.sources.http import Session, describe, host
from oncoprior.storage import atomic

UNIPROT_URL = "https://rest.uniprot.org/citations/search"


def citation_counts(genes: Iterable[str], disease: str, cache: Path, url: str = UNIPROT_URL) -> dict[str, int]:
    """The folder `cache` keeps each answer as it comes, so a search that broke off goes on where it stopped."""
    if not disease.split():
        raise InputError("The citation search needs a disease; name one, such as 'breast cancer'.")
    counts = {}
    with Session() as session:
        for gene in tqdm(dict.fromkeys(genes), desc="UniProt citations", unit="gene", delay=2):
            query = " AND ".join(_quoted(word) for word in [*disease.split(), gene])
            entry = Path(cache, hashlib.sha256(f"{url} {query}".encode()).hexdigest() + ".json")
            if not entry.exists():
                answer = _search(session, url, query)
                with atomic(entry) as scratch:
                    scratch.write_text(json.dumps(answer))
            counts[gene] = json.loads(entry.read_text())["count"]
    return counts


def _quoted(word: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", word) + '"'


def _search(session: Session, url: str, query: str) -> dict[str, str | int]:
    try:
        response = session.ask("GET", url, params={"query": query, "size": "1"}, headers={"Accept": "application/json"})
    except requests.RequestException as error:
        raise _failure(url, describe(error)) from None
    total = response.headers.get("X-Total-Results", "")
    if not total.isdecimal():
        raise _failure(url, "the answer has no X-Total-Results header")
    return {"query": query, "count": int(total), "release": response.headers.get("X-UniProt-Release", "")}


def _failure(url: str, reason: str) -> InputError:
    return InputError(f"The citation search at {host(url)} failed ({reason}); try later, or use a local gene list.")
