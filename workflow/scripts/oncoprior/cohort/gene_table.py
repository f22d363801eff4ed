"""A matrix of genes and samples, in either orientation, turned into samples x genes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.barcodes import infer_barcodes, primary_patients
from oncoprior.cohort.gene_axis import GeneLabels, count_genes, id_type, infer_orientation, is_summary, name_genes
from oncoprior.cohort.matrix_cells import LABEL_KEYS, read_cells
from oncoprior.cohort.reading import ReadOptions, Table
from oncoprior.cohort.samples import ID_COLUMNS, match_samples, tidy_id
from oncoprior.errors import InputError
from oncoprior.sources.cells import few, is_total, key
from oncoprior.sources.formats.base import Measurements
from oncoprior.sources.gene_columns import ENTREZ_COLUMNS, GENE_COLUMNS
from oncoprior.sources.gene_names import GeneNames
from oncoprior.sources.matrix import Labels
from oncoprior.sources.table_file import TableFile

# Transforms genes x samples in place, given the samples, the scale and the file. Returns the scale that it went by.
Rescale = Callable[[np.ndarray, list[str], str, str], tuple[str, list[Step]]]
# Makes one row of a gene's several.
Merge = Callable[[np.ndarray], np.ndarray]


def read_genes(table: TableFile, options: ReadOptions, rescale: Rescale, merge: Merge, merge_rule: str) -> Table:
    names, hint, orientation, ids = options.names, options.samples, options.orientation, options.ids
    table, labels, header, values, passed_over = read_cells(table, names, options.columns)
    source = str(table.path)
    if orientation == "auto":
        titled = table.find(*GENE_COLUMNS) is not None
        orientation = infer_orientation(list(labels.values())[:4], header, names, hint, titled, source)
    if orientation == "genes_in_rows":
        genes, ids = _gene_labels(table, labels, names, ids)
        sample_ids, used = header, [column for column in genes if column is not None]
    else:
        sample_ids = _sample_labels(table, labels, names, hint)
        ids = id_type(header) if ids == "auto" else ids
        genes, used, values = _only(header, ids), [sample_ids], values.T
    steps = []
    if unused := [table.header[p] for p, column in labels.items() if all(column is not u for u in used)] + passed_over:
        unit, count = ("samples" if orientation == "genes_in_rows" else "genes"), len(header)
        steps.append(Step("annotation columns", unit, count + len(unused), count, "not used", examples=few(unused, 8)))

    given = Measurements(table.path, values, sample_ids, *genes, steps=steps)
    return take_genes(given, replace(options, ids=ids), rescale, merge, merge_rule, orientation)


def take_genes(
    given: Measurements,
    options: ReadOptions,
    rescale: Rescale,
    merge: Merge,
    merge_rule: str,
    orientation: str = "genes_in_rows",
) -> Table:
    """Genes x samples, from a plain table or a provider's format, as samples x approved symbols on a log scale."""
    names, source, values, sample_ids, steps = options.names, str(given.path), given.values, given.samples, given.steps
    genes, ids = GeneLabels(given.symbol, given.entrez, given.ensembl), options.ids
    if ids == "auto":
        ids = "entrez" if given.entrez else "ensembl" if given.ensembl else "symbol"
    elif ids in ("as_is", "symbol"):
        genes = _only(given.symbol or given.ensembl or given.entrez or [], ids)
    written = [column for column in genes if column is not None]
    summary = np.any([[is_summary(label) for label in column] for column in written], axis=0)
    if summary.any():
        reason = f"totals, not genes: {few(np.array(written[-1], object)[summary], 5)}"
        steps.append(Step("summary rows", "genes", len(summary), int((~summary).sum()), reason))
        genes = GeneLabels(*(None if column is None else list(np.array(column, object)[~summary]) for column in genes))
        values = _compact(values, np.flatnonzero(~summary))
    if not len(values):
        raise InputError(f"{source} has no genes; give a table of genes and samples.")

    barcodes = infer_barcodes(sample_ids, options.barcodes)
    kept, sample_steps = _choose_samples(values, [tidy_id(sample) for sample in sample_ids], barcodes, given.path)
    if len(kept) < values.shape[1]:
        values = values[:, list(kept.values())]
    scale, scaling = rescale(values, list(kept), given.scale if options.scale == "auto" else options.scale, source)

    final, naming = (np.array(genes.symbol, object), []) if ids == "as_is" else name_genes(genes, names)
    if not any(final):
        raise InputError(f"{source} has no gene names or ids; put them in the first column or the header.")
    values, gene_names = collapse(values, final, merge)
    merging = Step("duplicate genes", "genes", int((final != "").sum()), len(gene_names), merge_rule)
    frame = pd.DataFrame(values.T, pd.Index(list(kept), name="sample"), gene_names, copy=False)
    inferred = {"orientation": orientation, "scale": scale, "ids": ids, "barcodes": barcodes}
    if isinstance(options.columns, str):
        inferred["columns"] = options.columns
    return Table(frame, [*sample_steps, *steps, *scaling, *naming, merging], inferred)


def _only(labels: list[str], ids: str) -> GeneLabels:
    return GeneLabels(*(labels if ids in kinds else None for kinds in (("symbol", "as_is"), ("entrez",), ("ensembl",))))


def _gene_labels(table: TableFile, labels: Labels, names: GeneNames, ids: str) -> tuple[GeneLabels, str]:
    """Pick the columns that identify genes, and say which kind of id leads."""
    first = next(iter(labels))
    if ids == "as_is":
        return _only(labels[first], ids), ids
    titled = [p for name in (*ENTREZ_COLUMNS, *GENE_COLUMNS) for p in labels if table.keys[p] == key(name)]
    recognised = [p for p in labels if 2 * count_genes(labels[p][:500], names) > len(labels[p][:500])]
    found: dict[str, list[str]] = {}
    for position in [*titled, *recognised] or [first]:
        found.setdefault(id_type(labels[position]), labels[position])
    # GISTIC's "Gene ID" and a column of row numbers are not Entrez ids, so beside names only a clear title counts.
    if len(found) > 1 and table.find(*ENTREZ_COLUMNS) is None:
        found.pop("entrez", None)
    if ids == "auto":
        ids = next(kind for kind in ("entrez", "ensembl", "symbol") if kind in found)
    if ids not in found or ids == "symbol":
        return _only(found.get(ids, labels[first]), ids), ids
    return GeneLabels(found.get("symbol"), found["entrez"] if ids == "entrez" else None, found.get("ensembl")), ids


def _sample_labels(table: TableFile, labels: Labels, names: GeneNames, hint: list[str] | None) -> list[str]:
    for position in list(labels)[1:]:
        title = table.header[position]
        if key(title) not in LABEL_KEYS and not names.is_empty and names.resolve([title])[0] == title:
            raise InputError(
                f"{table.path}: {few(labels[position], 1)} in the column of gene {title!r} is not a number; "
                "correct it, or leave the cell empty if the value is missing."
            )
    titled = [position for name in ID_COLUMNS for position in labels if table.keys[position] == key(name)]
    candidates = [labels[position] for position in (*titled, *labels)]
    return max(candidates, key=lambda column: (len(match_samples(column, hint or [])), len(set(column))))


def _choose_samples(
    values: np.ndarray, samples: list[str], barcodes: str, path: Path
) -> tuple[dict[str, int], list[Step]]:
    """The name and column of each sample to keep."""
    kept: dict[str, int] = {}
    empty = np.isnan(np.fmax.reduce(values, axis=0))
    for position in np.flatnonzero(~empty).tolist():
        if is_total(sample := samples[position]):
            continue
        if not sample:
            raise InputError(f"{path}: sample number {position + 1} has values but no id; give it one.")
        first = kept.setdefault(sample, position)
        if first != position and not np.array_equal(values[:, first], values[:, position], equal_nan=True):
            raise InputError(f"{path} has sample {sample!r} twice with different values; rename or remove one.")
    if not kept:
        raise InputError(f"{path} has no sample with values; give a table of genes and samples.")
    steps = [Step("read table", "samples", len(samples), len(kept), f"distinct samples with values in {path.name}")]
    if barcodes == "tcga":
        columns = list(kept.values())
        patients, barcode_steps = primary_patients(list(kept), path.name)
        return {patient: columns[position] for patient, position in patients.items()}, steps + barcode_steps
    return kept, steps


def collapse(values: np.ndarray, genes: np.ndarray, merge: Merge) -> tuple[np.ndarray, list[str]]:
    """One row for each gene, and none without a name. This overwrites `values`."""
    named = np.flatnonzero(genes != "")
    codes, names = pd.factorize(genes[named])
    by_gene, sizes = named[np.argsort(codes, kind="stable")], np.bincount(codes)
    starts = np.cumsum(sizes) - sizes
    for start, size in zip(starts[sizes > 1], sizes[sizes > 1], strict=True):
        values[by_gene[start]] = merge(values[by_gene[start : start + size]])
    return _compact(values, by_gene[starts]), names.tolist()


def _compact(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The rising `rows`, moved up in place so that the matrix is never held twice."""
    kept = values[: len(rows)]
    for start in range(0, len(rows), 256) if len(rows) < len(values) else ():
        kept[start : start + 256] = values[rows[start : start + 256]]
    return kept
