"""A folder with a file for each sample, as the GDC's client downloads it or a quantifier writes it."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from oncoprior.audit import WARNING, Step
from oncoprior.errors import InputError
from oncoprior.sources.cells import few
from oncoprior.sources.formats import gdc
from oncoprior.sources.formats.base import FORMAT, Format, Measurements, Request, Source, note
from oncoprior.sources.formats.files import folder_files, gdc_sheets
from oncoprior.sources.formats.refused import NotATable
from oncoprior.sources.formats.sample_names import sample_names, shared_ending

Recognise = Callable[[Source], Format | None]
_BY_TRANSCRIPT = ("isoforms.results", "quant.sf")  # beside these, RSEM and Salmon may write the same by gene


def sample_files(folder: Path, recognise: Recognise, kind: str | None) -> tuple[Format, list[Source], list[Step]]:
    """The format that most of a folder's files have, among those of `kind`, and these files."""
    files = folder_files(folder)
    groups: dict[tuple[Format, bool], list[Source]] = {}
    unread: dict[Path, InputError | None] = {}
    for source in map(Source, files):
        try:
            found = recognise(source)
        except InputError as error:  # logs, alignments and the like lie among the results
            unread[source.path] = error
            continue
        if found and found.gather:
            by_gene = not source.path.name.removesuffix(".gz").endswith(_BY_TRANSCRIPT)
            groups.setdefault((found, by_gene), []).append(source)
        else:
            unread[source.path] = None
    if not groups:
        raise _no_samples(folder, files, [error for error in unread.values() if isinstance(error, NotATable)])
    fitting = [group for group in groups if kind in (None, *group[0].kinds)] or list(groups)
    best = max(fitting, key=lambda group: (len(groups[group]), group[1]))
    sources = groups.pop(best)
    # A file that is named like the samples' own is one of them, however little of it arrived.
    ending = shared_ending([source.path.name for source in sources])
    for path, cause in unread.items() if len(ending) > len(".txt.gz") else ():
        if path.name.endswith(ending):
            raise cause or InputError(f"{path} is not {best[0].name}, as the others are; fetch it again, or remove it.")
    others = [*(group[0].path.name for group in groups.values()), *(path.name for path in unread)]
    reason = f"each is {best[0].name}" + ("; others are passed over" if others else "")
    step = Step(FORMAT, "files", len(files), len(sources), reason, examples=few(others) if others else "")
    return best[0], sources, [step]


def _no_samples(folder: Path, files: list[Path], refusals: list[NotATable]) -> InputError:
    if study := [path.name for path in files if path.name.startswith("data_")]:
        return InputError(f"{folder} is the folder of a cBioPortal study; give one of its files: {few(study, 8)}.")
    if refusals:
        return refusals[0]
    return InputError(
        f"{folder} is a folder, but none of its files ({few(path.name for path in files)}) is one sample's from the "
        "GDC, RSEM, Salmon, kallisto, STAR, HTSeq, featureCounts or NanoString, or a MAF; give a table's own file."
    )


def read_folder(folder: Path, found: Format, sources: list[Source], request: Request) -> Measurements:
    assert found.gather
    owners, steps = _owners(folder, [source.path for source in sources], request.sheet)
    chosen: dict[str, Source] = {}
    for source in sorted(sources, key=lambda source: source.path.name):
        if source.path in owners:
            chosen.setdefault(owners[source.path], source)
    if len(chosen) < len(owners):
        repeated = [sample for sample, count in Counter(owners.values()).items() if count > 1]
        reason = "the first by name, where a sample has several"
        steps.append(Step("one file per sample", "files", len(owners), len(chosen), reason, examples=few(repeated)))
    measured = found.gather(folder, chosen, request)
    measured.steps[:0] = steps
    return measured


def _owners(folder: Path, files: list[Path], cohort: pd.DataFrame | None) -> tuple[dict[Path, str], list[Step]]:
    """Each file's sample: by the cohort's sheet, by the GDC's in or beside the folder, or by the file's name."""
    sheets = {} if cohort is None else {"the sample sheet": cohort}
    if beside := [source for path in gdc_sheets(folder) if gdc.is_sample_sheet(source := Source(path))]:
        sheets[few(source.path.name for source in beside)] = pd.concat(map(_file_names, beside))
    unique = len({path.name for path in files}) == len(files)
    for title, sheet in sheets.items() if unique else ():
        listed = _listed(sheet, {path.name.removesuffix(".gz") for path in files})
        if owners := {path: listed[name] for path in files if (name := path.name.removesuffix(".gz")) in listed}:
            return owners, [Step("sample files", "files", len(files), len(owners), f"have a sample in {title}")]
    names = sample_names(files, () if cohort is None else cohort.index)
    if all(len(name) == 36 and name.count("-") == 4 for name in names) and ".maf" not in files[0].suffixes:
        reason = "samples are named by the GDC's file ids; put the download's gdc_sample_sheet.tsv in the folder"
        return dict(zip(files, names, strict=True)), [note(reason)._replace(severity=WARNING)]
    return dict(zip(files, names, strict=True)), [note("samples are named after their files or folders")]


def _file_names(source: Source) -> pd.DataFrame:
    sheet = gdc.sample_sheet(source)
    return sheet.frame({"sample": 0, "file": sheet.require("File Name")}).set_index("sample")


def _listed(sheet: pd.DataFrame, names: set[str]) -> dict[str, str]:
    """The sample of each file that a column of the sheet names."""
    endings = tuple({Path(name).suffix + packed for name in names for packed in ("", ".gz")})
    listed = {}
    for _, column in sheet.items():
        for sample, cell in column.dropna().astype(str).items():
            for file in cell.split(gdc.JOINER):
                if file.endswith(endings) and (name := Path(file).name.removesuffix(".gz")) in names:
                    listed[name] = str(sample)
    return listed
