"""featureCounts' table: six columns about each gene, then one for each alignment file."""

from collections.abc import Collection
from pathlib import Path

from oncoprior.sources.formats.base import Format, Measurements, Request, Source, note
from oncoprior.sources.formats.cells import read_rows
from oncoprior.sources.formats.gather import side_by_side
from oncoprior.sources.formats.rows import identify_counted
from oncoprior.sources.formats.sample_names import sample_names
from oncoprior.sources.matrix import word_columns


def recognise(source: Source) -> bool:
    return source.table.keys[:6] == ["geneid", "chr", "start", "end", "strand", "length"]


def read(source: Source, request: Request) -> Measurements:
    return identify_counted(_counts(source, () if request.sheet is None else request.sheet.index), request)


def gather(folder: Path, files: dict[str, Source], request: Request) -> Measurements:
    return identify_counted(side_by_side(folder, files, _counts), request)


def _counts(source: Source, known: Collection[str] = ()) -> Measurements:
    table = source.table
    # --extraAttributes puts columns of the annotation before the counts.
    words = word_columns(table)
    filled = [p for p in range(6, len(words)) if table.header[p]]
    numbers = [p for p in filled if table.header[p].lower().endswith(("bam", "sam"))]
    numbers = numbers or [p for p in filled if not words[p]]
    labels, values = read_rows(table, [0], numbers)
    titles = [table.header[position] for position in numbers]
    is_file = all(title.lower().endswith((".bam", ".sam")) for title in titles)
    steps = [note("samples are named after their alignment files")] if is_file else []
    # Whole numbers are counts, but the same layout is often reused for TPM.
    scale = "auto" if (values % 1 > 0).any() and not source.starts("# Program:featureCounts") else "counts"
    samples = sample_names(titles, known) if is_file else titles
    return Measurements(source.path, values, samples, labels[0], scale=scale, steps=steps)


FORMAT = Format("a featureCounts table", recognise, read, kinds=("expression",), gather=gather)
