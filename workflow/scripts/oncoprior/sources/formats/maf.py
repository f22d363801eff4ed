"""The Mutation Annotation Format: a row for each call, made into a 1 for each gene that a tumour has changed."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from oncoprior.audit import Step
from oncoprior.errors import InputError
from oncoprior.sources.cells import few, key
from oncoprior.sources.formats.base import Format, Measurements, Request, Source, note
from oncoprior.sources.formats.files import case_list
from oncoprior.sources.table_file import TableFile
from oncoprior.sources.text import open_lines

# TCGA's classes, then the Sequence Ontology's terms, as `key` spells them.
_CHANGING = re.compile(
    r"missense|nonsense|nonstop|frameshift|inframe|splicesite|translationstartsite|startcodon|stopcodon|denovostart"
    r"|indel|nonsynonymous|stopgain|stoplos|startlos|splice(acceptor|donor)(variant|$)|splicing|proteinaltering"
)
_SILENT = re.compile(
    r"silent|intron|utr|flank|igr|rna|targetedregion|spliceregion|synonymous|stream|intergenic|noncoding|retained"
)
_SAMPLE = ("Tumor_Sample_Barcode", "sample", "Sample_ID")
_NOT_SOMATIC = {"germline", "loh", "wildtype"}
_SEQUENCED = re.compile(r'"?(#\s*sequenced_samples|case_list_ids):(.*)', re.IGNORECASE)


def recognise(source: Source) -> bool:
    # Xena has the same calls under titles of its own.
    if source.has("gene", "effect", "alt") and source.has_any(*_SAMPLE):
        return True
    return source.has("Tumor_Sample_Barcode") and source.has_any("Variant_Classification", "Consequence", "Hugo_Symbol")


def read(source: Source, request: Request) -> Measurements:
    calls = read_calls(source)
    listed = [sample for path in (source.path, *case_list(source.path)) for sample in _sequenced(path)]
    return mutated(source.path, calls, listed)


def gather(folder: Path, files: dict[str, Source], request: Request) -> Measurements:
    """The GDC gives each tumour a MAF, which is empty if nothing was called."""
    parts = {sample: read_calls(source) for sample, source in files.items()}
    own = [sample for sample, calls in parts.items() if calls["sample"].nunique() <= 1]
    # A sheet may know a tumour by another name than its calls have.
    renamed = {sample: parts[sample].assign(sample=sample) for sample in own if sample != _stem(files[sample].path)}
    return mutated(folder, pd.concat((parts | renamed).values()), [sample for sample in own if parts[sample].empty])


def _stem(path: Path) -> str:
    return path.name.partition(".")[0]


def read_calls(source: Source) -> pd.DataFrame:
    # Providers do not quote, and their annotations hold stray quotes.
    table = TableFile.open(source.path, quoted=source.table.separator != "\t")
    columns = {
        "sample": table.require(*_SAMPLE),
        "symbol": table.require("Hugo_Symbol", "Gene_Symbol", "Symbol", "gene"),
        "effect": table.find("Variant_Classification", "Consequence", "effect"),
        "entrez": table.find("Entrez_Gene_Id"),
        "status": table.find("Mutation_Status"),
    }
    if columns["effect"] is None:
        raise InputError(
            f"{source.path} has no column Variant_Classification, so silent calls cannot be told; annotate it with "
            "vcf2maf, or add that column with Missense_Mutation in every row if all of its calls should count."
        )
    calls = table.frame(columns).reindex(columns=list(columns), fill_value="")
    # MAFs that were joined end to end repeat their header.
    return calls[(calls["sample"] != "") & (calls["sample"] != table.header[columns["sample"] or 0])]


def mutated(path: Path, calls: pd.DataFrame, sequenced: list[str]) -> Measurements:
    """Every tumour with a call of any class was sequenced, and so were those of `sequenced`."""
    effects = {effect: key(effect) for effect in calls["effect"].unique()}
    changing = [effect for effect, word in effects.items() if _CHANGING.search(word)]
    unknown = [effect for effect, word in effects.items() if effect not in changing and not _SILENT.search(word)]
    if 2 * calls["effect"].isin(unknown).sum() > len(calls):
        raise InputError(
            f"{path} has variant classes that the MAF specification lacks ({few(unknown)}); "
            "annotate the calls with vcf2maf, or spell the classes as in Missense_Mutation and Silent."
        )
    inherited = [status for status in calls["status"].unique() if key(status) in _NOT_SOMATIC]
    counted = calls["effect"].isin(changing) & ~calls["status"].isin(inherited)
    samples = pd.Index(list(dict.fromkeys([*calls["sample"].unique(), *sequenced])))
    if calls.empty:
        raise InputError(f"{path} is a MAF with no calls; give one that has a row for each call.")
    # Tumours with nothing but silent calls still need a gene in which to be zero.
    rows = calls[counted] if counted.any() else calls
    genes = rows.groupby(["symbol", "entrez"], sort=False)
    values = np.zeros((genes.ngroups, len(samples)), np.float32)
    values[genes.ngroup(), samples.get_indexer(rows["sample"])] = counted.any()
    labels = rows.drop_duplicates(["symbol", "entrez"])
    left_out = "silent, non-coding and germline calls are left out"
    if unknown:
        left_out += f", as are those of an unknown class ({few(unknown)})"
    steps = [
        Step("non-silent calls", "calls", len(calls), int(counted.sum()), left_out),
        note(
            f"{len(samples)} tumours were sequenced, {int((~values.any(0)).sum())} of them with no call that counts; "
            "others are missing, unless a first line '#sequenced_samples: ID ID ...' names them"
        ),
    ]
    symbols = labels["symbol"].replace(["Unknown", "."], "").tolist()
    entrez = labels["entrez"].tolist() if (labels["entrez"] != "").any() else None
    return Measurements(path, values, samples.tolist(), symbols, entrez, scale="none", steps=steps)


def _sequenced(path: Path) -> list[str]:
    with open_lines(path) as lines:
        for line in lines:
            if found := _SEQUENCED.match(line):
                return re.findall(r'[^\s,;"]+', found[2])
            if "tumor_sample_barcode" in line.lower():
                break
    return []


FORMAT = Format("a MAF of mutation calls", recognise, read, kinds=("mutation",), gather=gather)
