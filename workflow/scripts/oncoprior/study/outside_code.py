"""A fingerprint of a model's code that lies outside this package, so that a change to it trains the model anew."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def outside_code(module: str) -> str:
    """A hash of the Python files of the top-level package that holds `module`, found without importing it."""
    top = module.partition(".")[0]
    # With conda environments, the package may be installed only where the job runs.
    if not top.isidentifier() or (found := find_spec(top)) is None:
        return ""
    files = [file for folder in found.submodule_search_locations or () for file in sorted(Path(folder).rglob("*.py"))]
    digest = hashlib.sha256()
    for file in files or ([Path(found.origin)] if found.has_location and found.origin else []):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
