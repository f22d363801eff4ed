"""featureCounts' table: six columns about each gene, then one for each alignment file."""

from pathlib import Path

from oncoprior.sources.annotations import UNIT, named
from oncoprior.sources.formats.base import Format, Measurements, Request, Source
from oncoprior.sources.formats.cells import read_rows, sample_columns
from oncoprior.sources.formats.gather import side_by_side
from oncoprior.sources.formats.rows import identify_counted


def recognise(source: Source) -> bool:
    return source.table.keys[:6] == ["geneid", "chr", "start", "end", "strand", "length"]


def read(source: Source, request: Request) -> Measurements:
    return identify_counted(_counts(source), request)


def gather(folder: Path, files: dict[str, Source], request: Request) -> Measurements:
    return identify_counted(side_by_side(folder, files, _counts), request)


def _counts(source: Source) -> Measurements:
    table = source.table
    # --extraAttributes puts columns of the annotation before the counts.
    numbers = [p for p, title in enumerate(table.keys) if title.endswith(("bam", "sam"))]
    # Columns of TPM that somebody added beside them are not more samples.
    added = named(UNIT, table.header) & bool(numbers)
    numbers = sorted({*numbers, *(p for p in sample_columns(table, 6) if not added[p])})
    labels, values = read_rows(table, [0], numbers)
    # Whole numbers are counts, but the same layout is often reused for TPM.
    scale = "auto" if (values % 1 > 0).any() and not source.starts("# Program:featureCounts") else "counts"
    return Measurements(source.path, values, [table.header[position] for position in numbers], labels[0], scale=scale)


FORMAT = Format("a featureCounts table", recognise, read, kinds=("expression",), gather=gather)
