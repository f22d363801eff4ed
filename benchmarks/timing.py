"""What every benchmark shares."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

from oncoprior.runtime.memory import peak_mb


class Result(NamedTuple):
    case: str
    seconds: float
    peak_mb: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    peer_peak_mb: float | None = None


def timed(work: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def best_seconds(work: Callable[[], object], repeats: int = 3, warm_up: bool = True) -> float:
    if warm_up:
        work()
    return min(timed(work)[0] for _ in range(repeats))


def in_new_process(function: Callable[..., object], *arguments: object) -> tuple[object, float]:
    """The result of a module-level function, and the peak resident memory in MB of the process that ran it."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, *arguments).result()


def _with_peak(function: Callable[..., object], *arguments: object) -> tuple[object, float]:
    result = function(*arguments)
    return result, peak_mb()
