"""Checks a config against the settings' types, and words the first fault as one line."""

import re
import reprlib
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from oncoprior.config.fields import FILE_NAME, NAME, SHA256
from oncoprior.config.names import suggest
from oncoprior.config.settings import Settings
from oncoprior.errors import InputError

_TYPES = {
    "string_type": "text",
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "list_type": "a list, as [a, b]",
    "dict_type": "a mapping, as {key: value}",
    "model_type": "a mapping, as {key: value}",
}
_PATTERNS = {
    NAME: "names take letters, digits, _ and - only, and start with a letter or digit",
    FILE_NAME: "give a file's name without a folder, in letters, digits and _ . + - only",
    SHA256: "give the hash's 64 digits in lower case",
}
_SHORT = reprlib.Repr()
_SHORT.maxstring, _SHORT.maxlevel = 90, 2


def validate(config: dict[str, Any]) -> None:
    try:
        Settings.model_validate(config)
    except ValidationError as error:
        faults = [(_place(fault, config), fault) for fault in error.errors()]
        # A key that takes several types has a fault for each. The deepest is of the type that the user meant.
        first = faults[0][0]
        related = [(place, fault) for place, fault in faults if place[: len(first)] == first]
        place, fault = max(related, key=lambda pair: (len(pair[0]), pair[1]["type"] not in _TYPES))
        types = [_TYPES[other["type"]] for where, other in related if where == place and other["type"] in _TYPES]
        raise InputError(_line(".".join(place) or "the top level", fault, types)) from None


def _place(fault: ErrorDetails, config: Any) -> list[str]:
    """The keys that lead to a fault, without the names of types that pydantic puts among them."""
    place = []
    for part in fault["loc"]:
        entries = dict(enumerate(config)) if isinstance(config, list) else config
        if isinstance(entries, dict) and part in entries:
            config = entries[part]
            place.append(str(part))
    return place


def _line(place: str, fault: ErrorDetails, types: list[str]) -> str:
    details = fault.get("ctx", {})
    if fault["type"] == "unknown_key":
        return f"Unknown config key {details['key']!r} in {place}; {details['fix']}."
    if fault["type"] == "missing":
        return f"The config lacks the key {fault['loc'][-1]!r} in {place}; add it."
    value = "null" if fault["input"] is None else _SHORT.repr(fault["input"])
    return f"Bad config value in {place}: {value}; {_fix(fault, types)}."


def _fix(fault: ErrorDetails, types: list[str]) -> str:
    details, value = fault.get("ctx", {}), fault["input"]
    match fault["type"]:
        case "value_error":
            return str(details["error"])
        case "literal_error":
            return suggest(str(value), re.findall("'(.*?)'", details["expected"]))
        case "string_pattern_mismatch":
            return _PATTERNS[details["pattern"]]
        case "too_short":
            return "list at least one"
        case "too_long":
            return f"list at most {details['max_length']}"
        case kind if kind not in _TYPES:
            return re.sub(r"^\w+ should", "it should", fault["msg"])
    if "text" in types and not isinstance(value, list | dict | None):
        return "put it in quotes, as YAML reads yes, no, dates and digits as other types"
    return f"give {' or '.join(types)}"
