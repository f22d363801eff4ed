"""The folder `figures/`, in which people keep files of their own too.

Snakemake empties a folder that a rule names as its output. So the rule's folder is a hidden one, and `figures/` holds
copies, with a list of them.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

_LIST = ".written.json"


def write_figures(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace the files of the last call. A user's file that is in the way gets another name."""
    _remove_own(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _LIST).write_text(json.dumps({name: sha256(content).hexdigest() for name, content in files.items()}))
    for name, content in files.items():
        path = folder / name
        if os.path.lexists(path):
            others = (path.with_stem(f"{path.stem}.yours-{number}") for number in count(1))
            path.rename(next(other for other in others if not os.path.lexists(other)))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def withdraw_figures(results: Path) -> None:
    """Remove the charts of each report that is gone."""
    for folder in _folders(results):
        if not folder.with_name("report.html").exists():
            _remove_own(folder)


def unlisted_figures(results: Path) -> Iterator[str]:
    """What looks like a report's charts in a folder without a list: an SVG with its numbers beside it."""
    for folder in _folders(results):
        for chart in [] if (folder / _LIST).exists() else folder.rglob("*.svg"):
            if chart.with_suffix(".tsv").exists():
                yield from (str(chart), str(chart.with_suffix(".tsv")))


def _folders(results: Path) -> list[Path]:
    return [*results.glob("figures"), *results.glob("*/figures")]


def _remove_own(folder: Path) -> None:
    listed = {}
    with suppress(FileNotFoundError, ValueError):
        listed = json.loads((folder / _LIST).read_bytes())
        (folder / _LIST).unlink()
    for name, sha in listed.items():
        path = folder / name
        if path.is_file() and sha256(path.read_bytes()).hexdigest() == sha:
            path.unlink()
            with suppress(OSError):
                os.removedirs(path.parent)
