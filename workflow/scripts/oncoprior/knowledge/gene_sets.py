"""Named groups of genes: complexes, pathways and enrichment libraries."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from oncoprior.storage import PathLike, read_arrow, write_parquet

GeneSets = dict[str, list[str]]


def restrict_sets(sets: GeneSets, genes: Iterable[str], min_size: int = 1) -> GeneSets:
    """Keep only `genes` in each set, and only the sets that still have `min_size` of them."""
    allowed = set(genes)
    trimmed = {name: sorted(allowed.intersection(members)) for name, members in sets.items()}
    return {name: members for name, members in trimmed.items() if len(members) >= min_size}


def save_sets(sets: GeneSets, path: PathLike, **details: Any) -> None:
    names, genes = pa.array(list(sets), pa.string()), pa.array(list(sets.values()), pa.list_(pa.string()))
    write_parquet(pa.table({"name": names, "genes": genes}), path, **details)


def load_sets(path: PathLike) -> GeneSets:
    table, _ = read_arrow(path)
    return dict(zip(table["name"].to_pylist(), table["genes"].to_pylist(), strict=True))
