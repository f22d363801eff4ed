"""A platform's table from probes or transcripts to genes: GEO's GPL files, a manifest, or two plain columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Self

from oncoprior.errors import InputError, OtherPlatform
from oncoprior.sources.cells import MISSING_NUMBER, few, key
from oncoprior.sources.formats.cells import separator_of, split_line, without_padding
from oncoprior.sources.gene_columns import GENE_COLUMNS
from oncoprior.sources.text import open_lines

_GENE_TITLES = [key(title) for title in (*GENE_COLUMNS, "UCSC_RefGene_Name", "ILMN_Gene", "gene_assignment", "ORF")]
_PROBE_TITLES = {"id", "idref", "name", "ilmnid", "probe", "probeid", "probename", "probesetid", "spotid", "txname"}
_PROBE_TITLES |= {"transcript", "transcriptid", "targetid", "transcriptclusterid", "ensembltranscriptid"}
_NO_GENE = {"---", *MISSING_NUMBER}
_HEADER_WITHIN = 100_000  # a SOFT file lists the platform's every sample first


@dataclass(frozen=True)
class Platform:
    path: Path
    accessions: frozenset[str]  # the GPL numbers by which the file names itself
    probes: list[dict[str, int]]  # for each column that may name the probes, the row of each name
    genes: list[list[str]]  # those of each row: symbols if the table has them, or else its ids
    entrez: list[str]

    @classmethod
    def read(cls, path: Path) -> Self:
        with open_lines(path) as lines:
            above, header, rows = _table(lines, path)
            titles = [key(title) for title in header]
            ids = [p for p, title in enumerate(titles) if title in _PROBE_TITLES]
            named = [titles.index(title) for title in _GENE_TITLES if title in titles]
            ids += [next(p for p in range(len(titles) + 1) if p not in named)]
            wanted = [*ids, *(named or range(1, len(titles)))]
            columns = list(zip(*([row[p] if p < len(row) else "" for p in wanted] for row in rows), strict=True))
        by_type: dict[str, list[list[str]]] = {}
        for column in columns[len(ids) :]:
            genes = [_split(cell) for cell in column]
            if first := [own[0] for own in genes if own][:500]:
                by_type.setdefault(_id_type(first), genes)
        if not by_type:
            raise _no_genes(path)
        genes = next(by_type[kind] for kind in ("symbol", "ensembl", "entrez") if kind in by_type)
        numbers = by_type.get("entrez") or [[]] * len(genes)
        entrez = [own[0] if len(own) == 1 == len(named) else "" for own, named in zip(numbers, genes, strict=True)]
        probes = [{_stable(probe): row for row, probe in enumerate(column)} for column in columns[: len(ids)]]
        own = [path.name, *(line for line in above if line.startswith(("^PLATFORM", "!Annotation_platform ")))]
        return cls(path, frozenset(re.findall(r"GPL\d+", " ".join(own))), probes, genes, entrez)

    def rows(self, probes: Sequence[str]) -> list[int | None]:
        """The row of each probe, by the column that knows most of them."""
        stable = [_stable(probe) for probe in probes]
        best = max(self.probes, key=lambda known: sum(probe in known for probe in stable))
        return [best.get(probe) if probe else None for probe in stable]

    def share(self, probes: Sequence[str]) -> float:
        return sum(row is not None for row in self.rows(probes)) / max(len(probes), 1)

    def name(self, probes: Sequence[str], source: Path) -> tuple[list[str], list[str]]:
        """Each probe's gene and Entrez id, or empty text. A probe of several genes serves the first that has none."""
        rows = self.rows(probes)
        if 2 * rows.count(None) > len(rows):
            lacking = [probe for probe, row in zip(probes, rows, strict=True) if row is None]
            raise OtherPlatform(
                f"{self.path} lacks {len(lacking):,} of the {len(rows):,} ids in {source}, such as {few(lacking)}; "
                "give the table of the platform that measured them, or leave out probes if they are genes."
            )
        genes = [[] if row is None else self.genes[row] for row in rows]
        served = {own[0] for own in genes if len(own) == 1}
        chosen = [own[0] if len(own) == 1 else next((g for g in own if g not in served), "") for own in genes]
        return chosen, ["" if row is None else self.entrez[row] for row in rows]


def _table(lines: Iterator[str], path: Path) -> tuple[list[str], list[str], Iterable[list[str]]]:
    """The lines above the header, the header, and the rows."""
    above: list[str] = []
    for line in islice(lines, _HEADER_WITHIN):
        header = without_padding(split_line(line))
        # GEO describes each column above the table, as in "#Gene Symbol = ...".
        if len(header) > 1 and " = " not in header[0] and any(key(title) in _GENE_TITLES for title in header):
            return above, header, _rows(lines, separator_of(line))
        above.append(line)
    # A table from transcripts to genes often has no header.
    first = next((line for line in above if line.strip()), "")
    if len(header := split_line(first)) not in (2, 3):
        raise _no_genes(path)
    return [], [""] * len(header), _rows(chain(above, lines), separator_of(first))


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    for line in lines:
        if line.lstrip('"').startswith(("!platform_table_end", "[Controls]")):
            return
        yield split_line(line, separator)


def _no_genes(path: Path) -> InputError:
    return InputError(f"{path} names no genes; give probes a table with the columns ID and Gene Symbol.")


def _split(cell: str) -> list[str]:
    if " // " in cell:  # Affymetrix's "accession // symbol // title // band // Entrez id /// ..."
        parts = [fields[1] for part in cell.split("///") if len(fields := part.split("//")) > 1]
    else:
        parts = re.split(r"///|[;,]", cell)
    return [gene for gene in dict.fromkeys(map(str.strip, parts)) if gene not in _NO_GENE]


def _id_type(genes: list[str]) -> str:
    for kind, pattern in (("entrez", r"\d+(\.0)?"), ("ensembl", r"ENS[A-Z]*G\d.*")):
        if 2 * sum(bool(re.fullmatch(pattern, gene)) for gene in genes) > len(genes):
            return kind
    return "symbol"


def _stable(probe: str) -> str:
    """A transcript without its version, which differs between releases, and a probe without R's X before a digit."""
    if probe[1:2].isdigit():
        return probe.removeprefix("X")
    return probe.partition(".")[0] if probe.startswith(("ENS", "NM_", "NR_", "XM_", "XR_")) else probe
