"""Finds what a user named, or suggests what they meant."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from oncoprior.errors import InputError


def lookup(entries: dict[str, Any], name: str, what: str) -> Any:
    if name not in entries:
        raise InputError(f"Unknown {what} {name!r}; {suggest(name, entries)}.")
    return entries[name]


def suggest(name: str, choices: Iterable[str], shown: int = 20) -> str:
    known = list(choices)
    by_lower_case = {choice.lower(): choice for choice in known}
    if close := get_close_matches(name.lower(), by_lower_case, 1, 0.75):
        return f"did you mean {by_lower_case[close[0]]!r}"
    return f"choose from {', '.join(known[:shown])}{', ...' if len(known) > shown else ''}"
