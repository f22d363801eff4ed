"""Several tables side by side in one data frame, whose columns are then named `table:feature`."""

from collections.abc import Iterable

import pandas as pd


def join_tables(tables: dict[str, pd.DataFrame], samples: pd.Index) -> pd.DataFrame:
    """The rows of `samples`, empty where a table lacks one. A lone table keeps its column names."""
    parts = [table.reindex(samples) for table in tables.values()]
    if len(parts) == 1:
        return parts[0]
    return pd.concat([part.add_prefix(joined_name(name, "")) for name, part in zip(tables, parts, strict=True)], axis=1)


def columns_by_table(columns: Iterable[str], tables: Iterable[str]) -> dict[str, dict[str, str]]:
    """For each table, its columns in the joined frame and their plain names."""
    names, joined = list(tables), list(columns)
    if len(names) == 1:
        return {names[0]: {column: column for column in joined}}
    prefixes = {name: joined_name(name, "") for name in names}
    return {
        name: {column: column.removeprefix(prefix) for column in joined if column.startswith(prefix)}
        for name, prefix in prefixes.items()
    }


def joined_name(table: str, feature: str) -> str:
    return f"{table}:{feature}"
