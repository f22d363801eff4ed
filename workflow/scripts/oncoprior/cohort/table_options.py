"""Which tables an option for reading them is meant for."""

from collections.abc import Mapping
from typing import Any

from oncoprior.cohort.kinds import TableKind
from oncoprior.config import lookup
from oncoprior.errors import InputError

_FOR_GENES = ("orientation", "scale", "ids", "genes", "probes")
# Tables share their genes, but seldom their columns or their platform.
_FOR_ONE = ("columns", "probes")


def options_by_table(options: Mapping[str, Any], kinds: Mapping[str, TableKind]) -> dict[str, dict[str, Any]]:
    """Each option is a value by table, or else one value for every table that it suits."""
    found: dict[str, dict[str, Any]] = {name: {} for name in kinds}
    for option, given in options.items():
        if not isinstance(given, Mapping):
            suited = [name for name, kind in kinds.items() if kind.has_genes or option not in _FOR_GENES] or list(kinds)
            if option == "scale":
                suited = [name for name in suited if kinds[name].has_scale] or suited
            if option in _FOR_ONE and len(suited) > 1:
                raise InputError(f"There are several tables; say which one {option} is for, as in {suited[0]}={given}.")
            given = dict.fromkeys(suited, given)
        for name, value in given.items():
            lookup(found, name, f"table for {option}:")[option] = value
            refuse_idle_option(name, kinds[name], option, value)
    return found


def refuse_idle_option(table: str, kind: TableKind, option: str, value: Any) -> None:
    # Calls that add up to a burden are 0 or 1, on no scale.
    idle = ("scale",) if kind.has_burden else () if kind.has_genes else _FOR_GENES
    if option in idle and value != "auto":
        raise InputError(f"Table {table!r} is of kind {kind.name}, on which {option} has no effect; leave it out.")
