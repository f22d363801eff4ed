"""How a new file is read: as the model's own table was, unless the caller says otherwise."""

import base64
import gzip
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from oncoprior.cohort.kinds import TableKind
from oncoprior.cohort.table_options import options_by_table
from oncoprior.cohort.tables import Table, read_table
from oncoprior.config import lookup
from oncoprior.errors import InputError, OtherPlatform
from oncoprior.sources.formats.platform import Platform
from oncoprior.sources.gene_names import GeneNames
from oncoprior.storage import PathLike

_OPTIONS = dict.fromkeys(("orientation", "scale", "ids", "columns", "probes", "barcodes"))


def file_options(reading: Mapping[str, Any], kinds: Mapping[str, TableKind]) -> dict[str, dict[str, Any]]:
    """The caller's options for each of the tables that are files, whose `kinds` are given."""
    for option in reading:
        lookup(_OPTIONS, option, "option")
        if not kinds:
            raise InputError(f"{option} applies to files; give a frame as samples x genes, already logged.")
    found = options_by_table(reading, kinds)
    for name in (name for name, options in found.items() if "columns" in options and kinds[name].has_fields):
        raise InputError(f"The model finds its own fields in table {name!r}, so columns has no effect; leave it out.")
    return found


def pack_platform(path: PathLike) -> dict[str, str]:
    """A platform's probes and their genes, for a model's header."""
    platform = Platform.read(Path(path))
    rows = {probe: row for known in reversed(platform.probes) for probe, row in known.items() if probe}
    lines = (f"{probe}\t{' /// '.join(platform.genes[row])}\t{platform.entrez[row]}\n" for probe, row in rows.items())
    packed = gzip.compress(f"ID\tGene Symbol\tENTREZ_GENE_ID\n{''.join(lines)}".encode(), 6, mtime=0)
    return {"accessions": " ".join(sorted(platform.accessions)), "table": base64.b64encode(packed).decode()}


def read_as_trained(path: PathLike, names: GeneNames, known: Mapping[str, Any], options: dict[str, Any]) -> Table:
    """A table of genes. One of the probes that the model was trained on needs no platform's table."""
    trained = known["inferred"]
    # These say to leave something alone, which holds for any file. Everything else is inferred anew.
    carried = {key: trained[key] for key in ("scale", "ids", "barcodes") if trained.get(key) in ("as_is", "none")}
    remembered = {"features": known["features"], "trained": trained, "prefer": trained["scale"]} | carried | options
    if (platform := known.get("platform")) and not options.keys() & {"probes", "ids"}:
        with tempfile.TemporaryDirectory() as folder, suppress(OtherPlatform):
            # A platform goes by the accessions in its file's name.
            probes = Path(folder, "_".join(["the_model", *filter(str.isalnum, platform["accessions"].split())]))
            probes.write_bytes(base64.b64decode(platform["table"]))
            return read_table(path, names, known["kind"], probes=probes, **remembered)
    return read_table(path, names, known["kind"], **remembered)
