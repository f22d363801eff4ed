"""A caller's data frame, brought to the form in which a file is read."""

import numpy as np
import pandas as pd

from oncoprior.cohort.gene_axis import GeneLabels, id_type, name_genes
from oncoprior.cohort.gene_table import collapse
from oncoprior.cohort.kinds.registry import table_kind
from oncoprior.errors import InputError
from oncoprior.models.inputs import respell
from oncoprior.predict.input_checks import Description
from oncoprior.sources.cells import few
from oncoprior.sources.gene_names import GeneNames


def conform(name: str, frame: pd.DataFrame, known: Description, names: GeneNames) -> pd.DataFrame:
    """The model's columns of `frame`, as numbers. Genes go by any name that a file may use for them."""
    if frame.empty:
        raise InputError(f"Table {name!r} is empty; give a row for each sample.")
    if frame.index.has_duplicates:
        repeated = few(frame.index[frame.index.duplicated()].unique())
        raise InputError(f"Table {name!r} has several rows for {repeated}; give each sample an id of its own.")
    features = pd.Index(known["features"])
    if frame.index.isin(features).sum() > max(len(features) / 2, frame.columns.isin(features).sum()):
        raise InputError(f"Table {name!r} has the features in its rows; give samples x features, by transposing it.")
    kind = table_kind(known["kind"])
    frame = frame.set_axis(respell(frame.columns, known["features"]), axis=1)
    fields = [feature.partition("=")[0] for feature in features[~features.isin(frame.columns)] if "=" in feature]
    if kind.has_fields and len(words := frame.columns.intersection(fields)):
        raise InputError(f"Table {name!r} holds {words[0]!r} as words, not a column for each; give its file instead.")
    if kind.has_genes and known["inferred"]["ids"] != "as_is" and not frame.columns.isin(features).all():
        frame = frame.set_axis(_symbols(frame.columns, features, names), axis=1)
    if not kind.has_fields:
        frame = frame.loc[:, frame.columns.isin(features)]
    try:
        used = frame.loc[:, frame.columns.isin(features)].to_numpy(np.float32, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"Table {name!r} must hold numbers ({error}); or give its file instead.") from None
    if np.isinf(used).any():
        raise InputError(f"Table {name!r} holds an infinity, as the log of 0 is; take log2(x + 1), or make it NaN.")
    if kind.has_fields:
        return frame.T.groupby(level=0).mean().T if frame.columns.has_duplicates else frame
    if not frame.columns.has_duplicates:
        return pd.DataFrame(used, frame.index, frame.columns, copy=False)
    merged, genes = collapse(used.T.copy(), frame.columns.to_numpy(object), kind.merge_rows)
    return pd.DataFrame(merged.T, frame.index, genes, copy=False)


def _symbols(columns: pd.Index, features: pd.Index, names: GeneNames) -> np.ndarray:
    written = [str(column) for column in columns]
    labels = GeneLabels(None, written, None) if id_type(written) == "entrez" else GeneLabels(written, None, None)
    return np.where(columns.isin(features), written, name_genes(labels, names)[0])
