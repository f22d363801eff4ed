"""What the rows of a provider's matrix are: genes by one id or another, or probes that a platform maps to genes."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from oncoprior.audit import Step
from oncoprior.errors import InputError
from oncoprior.sources.annotations import PROBE, named
from oncoprior.sources.cells import few
from oncoprior.sources.formats.base import Measurements, Request
from oncoprior.sources.formats.platform import Platform

ENSEMBL_GENE = r"ENS[A-Z]*G\d{6,}.*"
NUMBER = r"\d+(\.0)?"
_CPG = r"cg\d{8}.*"


def mostly(ids: Sequence[str], pattern: str) -> bool:
    some = ids[:: len(ids) // 500 + 1]
    return 2 * sum(bool(re.fullmatch(pattern, name)) for name in some) > len(some)


def _are_probes(ids: Sequence[str]) -> bool:
    return bool(named(PROBE, ids).mean() > 0.5) or mostly(ids, NUMBER)


def are_genes(ids: Sequence[str], request: Request) -> bool:
    """Whether most of `ids` are known names. Without a gene table, whether they are not plainly probes."""
    if _are_probes(ids):
        return False
    some = ids[:: len(ids) // 500 + 1]
    return request.names.is_empty or 2 * pd.notna(request.names.resolve(some)).sum() > len(some)


def identify(measured: Measurements, request: Request, probes_of: str = "") -> Measurements:
    """Sort out the file's own ids, which come as `symbol`. `probes_of` names the platform of a file of probes."""
    ids = measured.symbol or []
    if request.platform:
        return map_probes(measured, request.platform)
    if request.ids in ("as_is", "symbol"):
        return measured
    # Brainarray names a probe set after its gene.
    bare = [name.removesuffix("_at") for name in ids]
    if request.ids == "entrez":
        return replace(measured, symbol=None, entrez=bare)
    if request.ids == "ensembl" or mostly(ids, ENSEMBL_GENE):
        return replace(measured, symbol=None, ensembl=bare)
    # A model of 0.2.0 may have been trained on the probes themselves.
    if request.features and 2 * len({name.upper() for name in ids} & set(request.features)) > len(request.features):
        return measured
    if _are_probes(ids) or (probes_of and not are_genes(ids, request)):
        entrez = "to entrez if they are Entrez ids, or " if mostly(ids, NUMBER) else ""
        raise InputError(
            f"{measured.path} has probe ids ({few(ids)}), not genes; give {probes_of or 'its platform'}'s table "
            f"from probes to genes as probes (--probes FILE), or set ids {entrez}to as_is to keep the probes."
        )
    return measured


def identify_counted(measured: Measurements, request: Request) -> Measurements:
    """As `identify`, for a tool that counts reads by an annotation's genes. One that numbers them is NCBI's."""
    numbered = request.ids == "auto" and mostly(measured.symbol or [], NUMBER)
    return identify(measured, replace(request, ids="entrez") if numbered else request)


def map_probes(measured: Measurements, platform: Platform) -> Measurements:
    probes = measured.symbol or []
    genes, entrez = platform.name(probes, measured.path)
    mapped = sum(map(bool, genes))
    step = Step("probes", "probes", len(probes), mapped, f"have a gene in {platform.path.name}")
    if mostly(probes, _CPG):
        # A shared CpG is no cross-reaction: it lies in a promoter of both genes, as those of MLH1 and BRCA1 do.
        served = [[] if row is None else platform.genes[row] for row in platform.rows(probes)]
        genes, entrez = [gene for own in served for gene in own], []
        measured = replace(measured, values=measured.values.repeat(list(map(len, served)), axis=0))
        step = step._replace(kept=sum(map(bool, served)))
    known = replace(measured, symbol=None, steps=[*measured.steps, step])
    some = [gene for gene in genes if gene]
    if mostly(some, NUMBER):
        return replace(known, entrez=genes)
    known.entrez = entrez if any(entrez) else None
    return replace(known, ensembl=genes) if mostly(some, ENSEMBL_GENE) else replace(known, symbol=genes)
