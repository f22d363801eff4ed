"""MaxQuant's proteinGroups.txt, whole or with some of its columns."""

import re

import numpy as np

from oncoprior.audit import Step
from oncoprior.errors import InputError
from oncoprior.sources.formats.base import LARGEST_LOG, Format, Measurements, Request, Source, note
from oncoprior.sources.formats.cells import pick, read_rows
from oncoprior.sources.table_file import TableFile

# The best normalised first.
_QUANTITIES = ("LFQ intensity", "Reporter intensity corrected", "Intensity")
_PROTEINS = ("Majority protein IDs", "Protein IDs")
_FLAGS = ("Reverse", "Potential contaminant", "Contaminant", "Only identified by site")


def _samples(table: TableFile) -> tuple[str, dict[int, str]]:
    for quantity in _QUANTITIES:
        # R writes a dot for each space.
        title = re.compile(quantity.replace(" ", "[ ._]") + "[ ._](.+)", re.IGNORECASE)
        if samples := {p: found[1] for p, name in enumerate(table.header) if (found := title.fullmatch(name))}:
            # A channel without an experiment is the sum over all experiments.
            experiments = {p: name for p, name in samples.items() if not name.isdigit()}
            return quantity, (experiments or samples) if quantity.startswith("Reporter") else samples
    return "", {}


def recognise(source: Source) -> bool:
    grouped = source.has_any(*_PROTEINS) or (source.has("Gene names") and not source.has_any("Sequence", "Position"))
    return grouped and bool(_samples(source.table)[1])


def read(source: Source, request: Request) -> Measurements:
    table = TableFile.open(source.path, quoted=source.table.separator != "\t")
    quantity, samples = _samples(table)
    if quantity == "Intensity" and source.has("Intensity L", "Intensity H"):
        raise InputError(
            f"{source.path} holds SILAC's labels, and not a value for each sample; give a table of just 'Gene names' "
            "and the log2 of each sample's normalised ratio, with scale log."
        )
    proteins, genes, headers = table.find(*_PROTEINS), table.find("Gene names"), table.find("Fasta headers")
    flags = [position for flag in _FLAGS if (position := table.find(flag)) is not None]
    labels, values = read_rows(table, [proteins, genes, headers, *flags], list(samples))
    accessions, symbols, described = (
        [""] * len(values) if p is None else labels[p] for p in (proteins, genes, headers)
    )
    wrong = np.array([accession.startswith(("REV__", "CON__")) for accession in accessions])
    for position in flags:
        wrong |= [cell == "+" for cell in labels[position]]
    values = values[~wrong]
    values[values == 0] = np.nan
    names = (
        accessions if request.ids == "as_is" and proteins is not None else [*map(_gene, symbols, described, accessions)]
    )
    steps = [
        note(f"the columns of {quantity} are the samples; a 0 was not measured, and is missing"),
        Step("protein groups", "groups", len(wrong), len(values), "not decoys, contaminants or known only by a site"),
    ]
    scale = "linear" if (values > LARGEST_LOG).any() else "log"  # as Perseus saves it
    return Measurements(source.path, values, [*samples.values()], pick(names, ~wrong), scale=scale, steps=steps)


def _gene(symbols: str, header: str, accessions: str) -> str:
    """The gene of the group's leading protein, or else that protein's accession."""
    if symbols:
        return symbols.partition(";")[0]
    if found := re.search(r"\bGN=([^\s;]+)", header):
        return found[1]
    leading = accessions.partition(";")[0].split("|")
    return leading[len(leading) > 1]  # as in sp|P04637|P53_HUMAN


FORMAT = Format("a table of MaxQuant protein groups", recognise, read, kinds=("protein", "expression"))
