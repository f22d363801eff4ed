"""The files of one sample that RSEM, Salmon, kallisto, STAR, HTSeq and the GDC write, most in several units."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from oncoprior.errors import InputError
from oncoprior.sources.cells import few
from oncoprior.sources.formats.base import Format, Measurements, Request, Source, note
from oncoprior.sources.formats.cells import read_rows, without_padding
from oncoprior.sources.formats.gather import Columns, side_by_side
from oncoprior.sources.formats.rows import ENSEMBL_GENE, identify_counted, mostly
from oncoprior.sources.formats.sample_names import sample_names
from oncoprior.sources.gene_columns import GENE_COLUMNS
from oncoprior.sources.matrix import word_columns
from oncoprior.sources.table_file import TableFile
from oncoprior.sources.text import open_lines

_TRANSCRIPT = r"ENS[A-Z]*T\d{6,}.*|[NX][MR]_\d+.*"
_FRACTION = r"[.,]\d*[1-9]\d*$"
# GENCODE's FASTA header: transcript, gene, two Havana ids, the transcript's name, the gene's, and more.
_GENCODE = r"ENS[A-Z]*T[^|]*\|ENS[A-Z]*G[^|]*\|([^|]*\|){4}.*"


@dataclass(frozen=True)
class Tool:
    name: str
    ids: tuple[str, ...]  # the titles that its column of ids may have
    units: dict[str, str]  # the column for each scale, the usual one first
    also: tuple[str, ...] = ()  # other columns of its signature
    symbols: str | None = None

    def table(self, source: Source) -> TableFile:
        return source.table

    def recognise(self, source: Source) -> bool:
        return source.has_any(*self.ids) and source.has(*self.units.values(), *self.also)

    def read(self, source: Source, request: Request) -> Measurements:
        return self._by_gene(self._column(source, request), request)

    def gather(self, folder: Path, files: dict[str, Source], request: Request) -> Measurements:
        def columns(source: Source) -> Columns:
            table = self.table(source)
            return table, table.require(*self.ids), table.require(self.units[self._unit(request, folder)])

        gathered = side_by_side(folder, files, lambda source: self._column(source, request), columns)
        return self._by_gene(gathered, request)

    @property
    def format(self) -> Format:
        return Format(self.name, self.recognise, self.read, kinds=("expression",), gather=self.gather)

    def _unit(self, request: Request, path: Path) -> str:
        if request.scale in self.units:
            return request.scale
        if request.scale not in ("auto", "none"):
            offered = " or ".join(self.units)
            raise InputError(
                f"{path} has no values on the scale {request.scale}; leave out scale, or set it to {offered}."
            )
        # A model that was trained on logged values has most likely seen logged TPM.
        wanted = "linear" if request.prefer in ("log", "zscore") else request.prefer
        return wanted if wanted in self.units else next(iter(self.units))

    def _column(self, source: Source, request: Request) -> Measurements:
        table, scale = self.table(source), self._unit(request, source.path)
        ids, symbols = table.require(*self.ids), table.find(self.symbols) if self.symbols else None
        labels, values = read_rows(table, [ids, symbols], [table.require(self.units[scale])])
        others = "".join(f"; scale {other} takes {column}" for other, column in self.units.items() if other != scale)
        steps = [note(f"the column {self.units[scale]} is read as {scale}{others}")]
        measured = Measurements(source.path, values, sample_names([source.path.absolute()]), scale=scale, steps=steps)
        if symbols is None:
            return replace(measured, symbol=labels[ids])
        return replace(measured, symbol=labels[symbols], ensembl=labels[ids])

    def _by_gene(self, measured: Measurements, request: Request) -> Measurements:
        ids = measured.symbol or []
        if measured.ensembl or request.ids == "as_is":
            return replace(measured, symbol=measured.ensembl, ensembl=None) if request.ids == "as_is" else measured
        if mostly(ids, _GENCODE):
            parts = [(name + "|" * 5).split("|") for name in ids]
            return _summed(replace(measured, symbol=[p[5] for p in parts], ensembl=[p[1] for p in parts]))
        if mostly(ids, _TRANSCRIPT) and not request.probes:
            raise InputError(
                f"{measured.path} has transcripts ({few(ids, 2)}), not genes; give a table with the columns "
                "transcript_id and gene_id as probes (--probes FILE)."
            )
        return _summed(identify_counted(measured, request))


class Headerless(Tool):
    """STAR and HTSeq write no header, but add rows of totals."""

    def table(self, source: Source) -> TableFile:
        titles = [*self.ids, *self.units.values(), *self.also]
        return replace(source.table.without_header(), header=titles + [""] * (len(source.table.header) - len(titles)))

    def recognise(self, source: Source) -> bool:
        table = source.table
        if len(without_padding(table.header)) != 2 + len(self.also):
            return False
        if self.also:
            return table.header[0] == "N_unmapped"
        if not table.preview or word_columns(table)[1] or any(re.search(_FRACTION, row[1]) for row in table.preview):
            return False
        if re.fullmatch(ENSEMBL_GENE, table.header[0]):
            return True
        if not table.header[1][0].isdigit() or table.find(*GENE_COLUMNS) == 0:
            return False
        with open_lines(source.path) as lines:
            return any(line.lstrip('"_').startswith("no_feature") for line in lines)


def _summed(measured: Measurements) -> Measurements:
    """A gene's reads, and its TPM, are the sum of its transcripts'."""
    genes = pd.Index(measured.ensembl or measured.symbol or measured.entrez or [])
    if genes.is_unique:
        return measured
    rows = np.flatnonzero(~genes.duplicated())
    sums = pd.DataFrame(measured.values, copy=False).groupby(genes, sort=False).sum(min_count=1)
    kept = {
        kind: column and [column[row] for row in rows]
        for kind, column in (("symbol", measured.symbol), ("entrez", measured.entrez), ("ensembl", measured.ensembl))
    }
    steps = [*measured.steps, note(f"{len(genes):,} rows are summed by gene")]
    values = np.array(sums, np.float32, order="C")
    return Measurements(measured.path, values, measured.samples, **kept, scale=measured.scale, steps=steps)


_STRANDS = ("stranded_first", "stranded_second")
_RSEM = {"linear": "TPM", "counts": "expected_count"}
# In a folder with several kinds of file for each sample, the first of these is read.
TOOLS = [
    Tool(
        "a GDC file of STAR counts",
        ("gene_id",),
        {"counts": "unstranded", "linear": "tpm_unstranded"},
        symbols="gene_name",
    ),
    Tool("a file of STAR counts with a header", ("gene_id", "gene"), {"counts": "unstranded"}, _STRANDS),
    Tool("a file of RSEM results", ("gene_id",), _RSEM),
    Tool("a Salmon quantification", ("Name",), {"linear": "TPM", "counts": "NumReads"}),
    Tool("a file of kallisto abundances", ("target_id",), {"linear": "tpm", "counts": "est_counts"}),
    Headerless("a file of STAR counts", ("gene",), {"counts": "unstranded"}, _STRANDS),
    Headerless("a file of HTSeq counts", ("gene",), {"counts": "count"}),
]
FORMATS = [tool.format for tool in TOOLS]
