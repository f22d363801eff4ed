"""Fetches one source."""

from pathlib import Path
from typing import Any

from oncoprior.sources.download import fetch


def download(name: str, source: dict[str, Any], target: str) -> None:
    fetch(name, source, Path(target))
