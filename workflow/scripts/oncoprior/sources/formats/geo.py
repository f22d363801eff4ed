"""GEO's series matrix: lines about the samples, then a table of probes."""

import re
from collections import Counter
from itertools import takewhile

from oncoprior.errors import InputError
from oncoprior.sources.formats.base import LARGEST_LOG, Format, Measurements, Request, Sheet, Source, sheet_of
from oncoprior.sources.formats.cells import Section, find_section, read_rows, without_padding
from oncoprior.sources.formats.rows import NUMBER, identify, mostly
from oncoprior.sources.text import open_lines

# The other lines hold protocols and addresses.
_FIELDS = re.compile(r"!Sample_(title|source_name_ch\d|description|platform_id|characteristics_ch\d)", re.IGNORECASE)


def recognise(source: Source) -> bool:
    return source.starts("!Series_", "!Sample_", "!series_matrix_table_begin")


def _section(source: Source) -> tuple[Section, list[str]]:
    section = find_section(source.path, lambda row: row[0] == "ID_REF", "row that starts with ID_REF")
    titles = without_padding(section.table.header[1:])
    # Somebody's own columns may follow the samples.
    return section, list(takewhile(lambda title: title.upper().startswith("GSM"), titles)) or titles


def read(source: Source, request: Request) -> Measurements:
    (table, above, _), samples = _section(source)
    if not table.preview:
        raise InputError(
            f"{source.path} describes its samples but has no values, as is usual for sequencing; give it as the "
            "samples, and the series' supplementary file as the table."
        )
    labels, values = read_rows(table, [0], range(1, len(samples) + 1))
    if any(row[0] == "!series_matrix_table_begin" for row in above):
        with open_lines(source.path) as lines:
            if not any("!series_matrix_table_end" in line[:30] for line in lines):
                raise InputError(f"{source.path} stops before !series_matrix_table_end; fetch the file again.")
    stated = {row[0]: row[1] for row in above if len(row) > 1}
    accession = stated.get("!Sample_platform_id") or stated.get("!Series_platform_id", "")
    # Every platform that numbers its spots has a 1, a 2 and a 3.
    given = request.platform
    if given and accession and given.accessions and accession not in given.accessions and mostly(labels[0], NUMBER):
        raise InputError(f"{given.path} is of another platform than {source.path}; give that of {accession} as probes.")
    # An array's intensities are no counts, though they be whole, unless a model was trained on them as counts.
    some = values[:: len(values) // 2000 + 1]
    whole = (some > LARGEST_LOG).any() and not (some % 1 > 0).any()
    scale = "linear" if whole and request.prefer != "counts" else "auto"
    measured = Measurements(source.path, values, samples, labels[0], scale=scale)
    return identify(measured, request, accession or "its platform")


def sheet(source: Source) -> Sheet:
    """A characteristic is found by its tag, since a sample that lacks one has its others moved up."""
    (_, above, _), samples = _section(source)
    columns = {"geo_accession": samples}
    seen: Counter[tuple[str, int]] = Counter()
    for row in above:
        if not (field := _FIELDS.fullmatch(row[0])):
            continue
        for position, cell in enumerate(row[1 : len(samples) + 1]):
            title, value = field[1].lower(), cell
            if title.startswith("characteristics") and ":" in cell:
                tag, _, value = cell.partition(": " if ": " in cell else ":")
                title = tag.strip() if title.endswith("1") else f"{tag.strip()} ({title[-3:]})"
            if cell:
                seen[title, position] += 1
                title += f" ({count})" if (count := seen[title, position] + (title == "geo_accession")) > 1 else ""
                columns.setdefault(title, [""] * len(samples))[position] = value.strip()
    return sheet_of(source.path, columns.items())


FORMAT = Format("a GEO series matrix", recognise, read, sheet)
