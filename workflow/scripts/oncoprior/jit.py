"""Compiles with numba, and caches the machine code for as long as its sources stay the same."""

import hashlib
import inspect
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

_NO_CACHE = "numba has no folder to write in, so each run compiles anew; set NUMBA_CACHE_DIR to a folder of your own."


def compiled(function: Function, **options: Any) -> Function:
    """A cached `njit`. Whatever `function` calls or reads must be defined in its own folder."""
    # numba watches a function's own file alone, not those that it inlines, but it names the cache after the function.
    function.__qualname__ += f"_{_digest(Path(inspect.getfile(function)).parent)}"
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:
        _warn_once()
        return njit(**options)(function)


@cache
def _warn_once() -> None:
    logging.getLogger(__name__).warning(_NO_CACHE)


@cache
def _digest(folder: Path) -> str:
    sources = [Path(__file__), *sorted(folder.glob("[!.]*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
