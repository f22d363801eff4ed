"""Fetches one source into the shared cache, unless it is there, and links the study to it."""

from pathlib import Path
from typing import Any

from oncoprior.sources.download import fetch


def download_source(name: str, source: dict[str, Any], sha256: str | None, cached: str, link: str) -> None:
    """`sha256` repeats the source's, as the one part of it whose change makes Snakemake check the file again."""
    fetch(name, source, Path(cached))
    link_source(cached, link)


def link_source(path: str, link: str) -> None:
    Path(link).symlink_to(Path(path).absolute())
