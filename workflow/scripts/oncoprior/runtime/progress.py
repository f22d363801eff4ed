"""Where a long job keeps its progress."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from oncoprior.storage import sha256


@contextmanager
def progress_folder(parent: Path, settings: object, inputs: Iterable[str | None]) -> Iterator[Path]:
    """A folder that outlasts an interrupted job, named after what the job rests on. Success removes `parent`.

    Snakemake deletes a job's outputs before it starts, so progress cannot be one of them.
    """
    basis = settings, [sha256(file) for file in inputs if file]
    folder = parent / hashlib.sha256(repr(basis).encode()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    yield folder
    shutil.rmtree(parent)
