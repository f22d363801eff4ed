"""Genes x samples, from a plain table or a provider's format, turned into samples x approved symbols on a log scale."""

from collections.abc import Callable
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.barcodes import infer_barcodes, primary_patients
from oncoprior.cohort.gene_axis import GeneLabels, in_model, name_genes, other_species
from oncoprior.cohort.plain_table import read_plain
from oncoprior.cohort.reading import ReadOptions, Table
from oncoprior.cohort.samples import sample_names
from oncoprior.cohort.scales import sum_logged
from oncoprior.errors import InputError
from oncoprior.sources.annotations import NOT_GENE, named
from oncoprior.sources.cells import few
from oncoprior.sources.formats.base import Measurements
from oncoprior.sources.matrix import compact
from oncoprior.sources.table_file import TableFile

# Transforms genes x samples in place, given the samples, the scale and the file. Returns the scale that it went by.
Rescale = Callable[[np.ndarray, list[str], str, str], tuple[str, list[Step]]]
# Makes one row of a gene's several.
Merge = Callable[[np.ndarray], np.ndarray]


def read_genes(file: TableFile, options: ReadOptions, rescale: Rescale, merge: Merge, merge_rule: str) -> Table:
    given, chosen = read_plain(file, options)
    table = take_genes(given, options, rescale, merge, merge_rule)
    table.inferred |= chosen
    return table


def take_genes(given: Measurements, options: ReadOptions, rescale: Rescale, merge: Merge, merge_rule: str) -> Table:
    source, values, steps, ids = str(given.path), given.values, given.steps, options.ids
    genes, inferred = GeneLabels(given.symbol, given.entrez, given.ensembl), {"orientation": "genes_in_rows"}
    if ids != "as_is" and (species := other_species(genes, options.names)):
        if ids == "auto" and "species" not in options.trained:
            raise InputError(
                f"{source} has {species}, and the gene table is another species'; convert them to its genes, "
                "set ids to as_is to keep them, or set ids to symbol to take the genes of the same names."
            )
        inferred["species"] = "not the gene table's"
    if ids == "auto":
        ids = "entrez" if given.entrez else "ensembl" if given.ensembl else "symbol"
    elif ids in ("as_is", "symbol"):
        genes = GeneLabels(given.symbol or genes.written)

    others = np.any([named(NOT_GENE, column) for column in genes if column], axis=0) & ~in_model(genes.written, options)
    if others.any():
        reason = f"totals and controls, not genes: {few(compress(genes.written, others), 5)}"
        steps.append(Step("summary rows", "genes", len(others), int((~others).sum()), reason))
        genes, values = genes.take(np.flatnonzero(~others)), compact(values, np.flatnonzero(~others))
    if not len(values):
        raise InputError(f"{source} has no genes; give a table of genes and samples.")

    samples, naming = sample_names(given.samples)
    barcodes = infer_barcodes(samples, options.barcodes)
    kept, sample_steps = _choose_samples(values, samples, barcodes, given.path)
    if len(kept) < values.shape[1]:
        values = values[:, list(kept.values())]
    scale, scaling = rescale(values, list(kept), given.scale if options.scale == "auto" else options.scale, source)
    inferred |= {"scale": scale, "ids": ids, "barcodes": barcodes}
    # A model that was trained on the mean of a gene's count rows goes on reading them so.
    if scale == "counts" and (options.trained.get("scale") != "counts" or "count rows" in options.trained):
        merge, merge_rule, inferred["count rows"] = sum_logged, "counts of one gene are summed", "summed"

    final, renaming = (np.array(genes.symbol, object), []) if ids == "as_is" else name_genes(genes, options.names)
    if not any(final):
        raise InputError(f"{source} has no gene names or ids; put them in the first column or the header.")
    values, gene_names = collapse(values, final, merge)
    merging = Step("duplicate genes", "genes", int((final != "").sum()), len(gene_names), merge_rule)
    frame = pd.DataFrame(values.T, pd.Index(list(kept), name="sample"), gene_names, copy=False)
    return Table(frame, [*sample_steps, *naming, *steps, *scaling, *renaming, merging], inferred)


def _choose_samples(
    values: np.ndarray, samples: list[str], barcodes: str, path: Path
) -> tuple[dict[str, int], list[Step]]:
    """The name and column of each sample to keep."""
    kept: dict[str, int] = {}
    empty = np.isnan(np.fmax.reduce(values, axis=0))
    for position in np.flatnonzero(~empty).tolist():
        if not (sample := samples[position]):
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
    return compact(values, by_gene[starts]), names.tolist()
