"""Protein abundance by gene, from mass spectrometry or antibody arrays."""

from oncoprior.cohort.kinds.base import TableKind


class Protein(TableKind):
    name = "protein"
    table_names = ("protein", "proteins", "proteome", "proteomics", "prot", "rppa")
    has_scale = True
    max_features = 5000
