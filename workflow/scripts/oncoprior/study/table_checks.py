"""What a config says of a table: its kind, its columns, and whether each key applies."""

from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from oncoprior.cohort.kinds import KINDS, guess_kind
from oncoprior.cohort.table_options import refuse_idle_option
from oncoprior.config import Config, lookup
from oncoprior.errors import InputError


def is_glob(columns: object) -> bool:
    """Under `columns`, any other text refers to a list of them."""
    return isinstance(columns, str) and bool({"*", "?"} & set(columns))


def table_references(table: Config) -> dict[str, str]:
    """The files of a table, by key."""
    named = {key: table.get(key) for key in ("source", "columns", "genes", "probes")}
    listed = {"columns"} if is_glob(named["columns"]) else set()
    return {key: value for key, value in named.items() if isinstance(value, str) and key not in listed}


def sheet_options(cohort: Config, tasks: list[Config]) -> Config:
    """The arguments of `read_samples`, for a cohort and the settings of its tasks."""
    options: Config = {key: cohort[key] for key in ("id_column", "barcodes") if key in cohort}
    globs = [
        table["columns"]
        for name, table in cohort["tables"].items()
        if table["source"] in cohort["samples"] and is_glob(table.get("columns"))
        if (kind := KINDS.get(table.get("kind", "")) or guess_kind(name)) and kind.has_genes
    ]
    named = set(_texts([cohort.get("id_column"), cohort.get("survival"), *tasks]))
    needed = sorted(name for name in named if any(fnmatch(name.casefold(), glob.casefold()) for glob in globs))
    return options | {"globs": globs, "needed": needed} if globs else options


def _texts(setting: object) -> Iterator[str]:
    """Any of them may be the name of a column."""
    if isinstance(setting, str):
        yield setting
    elif isinstance(setting, dict | list):
        for part in [*setting, *setting.values()] if isinstance(setting, dict) else setting:
            yield from _texts(part)


def kind_of_file(name: str, file: Path) -> str:
    """The kind of a table whose owner gave none: by the file's format, or else by the table's name."""
    from oncoprior.sources.formats.base import Source
    from oncoprior.sources.formats.folder import sample_files
    from oncoprior.sources.formats.registry import recognise

    named = guess_kind(name)
    found = (
        sample_files(file, recognise, named.name if named else None)[0] if file.is_dir() else recognise(Source(file))
    )
    if found and found.kinds and not (named and named.name in found.kinds):
        return found.kinds[0]
    if named is None:
        raise unknown_kind(name)
    return named.name


def unknown_kind(name: str) -> InputError:
    return InputError(
        f"Neither the name nor the file of table {name!r} says what it measures; set its kind to one of "
        f"{', '.join(KINDS)}, as with init's --kind {name}=KIND."
    )


def check_table(name: str, table: Config) -> None:
    kind = lookup(KINDS, table["kind"], f"kind of table {name}:")
    for option, value in table.items():
        refuse_idle_option(name, kind, option, value)
