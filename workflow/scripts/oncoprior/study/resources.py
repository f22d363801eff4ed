"""Memory and time for a job. Both follow the size of its input, and grow when it is tried again."""

from collections.abc import Callable
from typing import Any

Resource = Callable[[Any, Any, int], int]


def memory_mb(per_input_mb: float) -> Resource:
    return lambda wildcards, input, attempt: int(attempt * (1500 + per_input_mb * input.size_mb))


def minutes(usual: int) -> Resource:
    return lambda wildcards, input, attempt: int(attempt * usual * (1 + input.size_mb / 200))
