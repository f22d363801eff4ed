"""Options that several commands share, and how their NAME=VALUE forms are read."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand, TyperOption

from oncoprior.errors import InputError


def _by_table(metavar: str, meaning: str) -> Any:
    return Option(metavar=f"[NAME=]{metavar}", help=meaning)


Tables = Annotated[
    list[str], Option("--table", metavar="NAME=FILE", help="A table of measurements, or a folder. May be repeated.")
]
Target = Annotated[Path, Option("--output", "-o", help="The file to write: with commas if it is a .csv, else tabs.")]
Columns = Annotated[
    list[str] | None,
    Option(metavar="[NAME=]GLOB", help="The columns of a wide file that make table NAME, such as rna='*_rnaseq'."),
]
Probes = Annotated[list[str] | None, _by_table("FILE", "A platform's table from probes to genes.")]
Orientation = Annotated[list[str] | None, _by_table("VALUE", "genes_in_rows or samples_in_rows.")]
Scale = Annotated[list[str] | None, _by_table("VALUE", "counts, linear, log, zscore or none.")]
Ids = Annotated[list[str] | None, _by_table("VALUE", "symbol, entrez, ensembl or as_is.")]
Genes = Annotated[list[str] | None, _by_table("FILE", "Keep the genes of this list, or of another cohort's table.")]
Barcodes = Annotated[str | None, Option(help="tcga keeps each patient's primary tumour; none keeps ids as they are.")]


class Command(TyperCommand):
    """Refuses to repeat an option that takes one value, of which the parser would keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = self.make_parser(ctx).parse_args(list(args))[2]
        for option, count in Counter(options).items():
            if count > 1 and isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
                raise InputError(f"{option.opts[0]} is given {count} times, but takes one value; give it once.")
        return super().parse_args(ctx, args)


def grouped(written: list[str] | None, shape: str) -> dict[str, list[str]]:
    """The values of a repeated NAME=VALUE, by name."""
    found: dict[str, list[str]] = {}
    for item in written or ():
        name, _, value = item.partition("=")
        if not (name and value):
            raise InputError(f"Cannot read {item!r}; write it like {shape}, with a name before the =.")
        # A shell leaves a ~ after an equals sign as it is.
        found.setdefault(name, []).append(str(Path(value).expanduser()) if value.startswith("~/") else value)
    return found


def pairs(written: list[str] | None, shape: str) -> dict[str, Any]:
    """As `grouped`, where a name takes one value."""
    found = grouped(written, shape)
    for name, values in found.items():
        if len(values) > 1:
            raise InputError(f"{name!r} is given {len(values)} values; write each like {shape}, with its own name.")
    return {name: values[0] for name, values in found.items()}


def column_choices(written: list[str] | None) -> Any:
    """By table, one glob or else the names of its columns."""
    from oncoprior.study.table_checks import is_glob

    # Without a name, they are for the only table.
    bare = bool(written) and not any("=" in item for item in written or ())
    found = {"": written or []} if bare else grouped(written, "rna='*_rnaseq'")
    if any(len(values) > 1 and any(map(is_glob, values)) for values in found.values()):
        raise InputError("--columns takes one glob for a table, or else several names; give one glob.")
    chosen = {name: values[0] if is_glob(values[0]) else values for name, values in found.items()}
    return chosen[""] if bare else chosen


def reading_options(**written: list[str] | None) -> dict[str, Any]:
    """For each option that was given, one value for all tables of genes, or else a value by table."""
    found: dict[str, Any] = {}
    for option, values in written.items():
        if values and len(values) == 1 and ("=" not in values[0] or Path(values[0]).exists()):
            found[option] = values[0]
        elif values:
            found[option] = pairs(values, f"--{option} NAME=VALUE")
    return found
