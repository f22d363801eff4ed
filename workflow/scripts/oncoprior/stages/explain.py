"""What one model relies on, over the test patients of all folds."""

from collections.abc import Sequence

import networkx
import pandas as pd

from oncoprior.explain.deletion import deletion_test
from oncoprior.explain.explaining import Explaining
from oncoprior.explain.importance import ALL_CLASSES, fold_importance, gene_scores, rank_units, stability, strongest
from oncoprior.explain.neighbourhood import neighbourhood_graph
from oncoprior.explain.neighbourhood import neighbourhoods as find_neighbourhoods
from oncoprior.explain.traits import call_counts, unit_sizes, unit_traits
from oncoprior.knowledge.gene_sets import save_sets
from oncoprior.knowledge.network import Network
from oncoprior.stages.fitted import read_fitted
from oncoprior.stages.model_inputs import load_dataset, on_columns
from oncoprior.storage import atomic, tagged, write_parquet, write_tsv


def explain_model(
    splits: str,
    tables: list[str],
    models: dict[str, dict[str, str]],
    tags: dict[str, str],
    importance: str,
    genes: str,
    members: str,
    explanation_checks: str,
    neighbourhoods: str,
    graphml: str,
    patients: str,
    networks: dict[str, str],
    weights: dict[str, str],
    clustered: dict[str, str],
    graphs: Sequence[str] = (),
) -> None:
    """`models` and `weights` are by fold. `clustered` has the network in which the model's complexes were found."""
    task = load_dataset(splits, tables, graphs)
    explaining = Explaining.of(task.target)
    folds, deletions, per_patient, split_counts = [], [], [], []
    for fold, files in models.items():
        model, data = read_fitted(list(files), list(files.values()), weights.get(fold), task)
        # A patient who lacks the model's tables has no values for it to rely on.
        table, labels = (rows.drop(data.unmeasured, errors="ignore") for rows in data.test_rows(fold))
        if table.empty:
            continue
        found = explaining.explain(model, table)
        folds.append(fold_importance(found.attributions, found.subgroups))
        tops = ["; ".join(units) for units in strongest(found.attributions, 10)]
        shown = task.outcome.label_columns(labels).join(found.predicted).assign(top=tops)
        per_patient.append(tagged(shown, fold=fold).reset_index())
        sets = model.unit_members()
        ranking = gene_scores(folds[-1][ALL_CLASSES], sets).index.intersection(table.columns, sort=False)
        deletions.append(deletion_test(found.fall, table, ranking, int(fold)))
        if hasattr(model, "split_counts"):
            split_counts.append(pd.Series(model.split_counts(), model.features_))

    priors = {name: Network.load(path) for name, path in networks.items()}
    of_units = on_columns(priors, data)
    columns = sets or {unit: [unit] for unit in model.explained_units}
    table_of = data.features["table"].to_dict()
    ranked = rank_units(folds, unit_sizes(sets, of_units), unit_traits(columns, of_units, table_of, call_counts(data)))
    ranked["splits"] = ranked["unit"].map(sum(split_counts)) if split_counts else float("nan")
    ranked["members"] = [" ".join(sets[unit][:30]) if sets and sets[unit] != [unit] else "" for unit in ranked["unit"]]

    by_class = {name: rows.set_index("unit")["importance"] for name, rows in ranked.groupby("class", sort=False)}
    by_gene = {name: gene_scores(shares, sets) for name, shares in by_class.items()}
    table_of_genes = pd.concat(by_gene, names=["class", "gene"]).rename("importance").reset_index()
    table_of_genes["splits"] = table_of_genes["gene"].map(sum(split_counts)) if split_counts else float("nan")
    gene_of = {column: gene for gene, own in data.gene_columns().items() for column in own}
    table_of_genes = table_of_genes.assign(gene=table_of_genes["gene"].map(gene_of)).dropna(subset="gene")
    table_of_genes = table_of_genes.drop_duplicates(["class", "gene"])
    overall = table_of_genes[table_of_genes["class"] == ALL_CLASSES].set_index("gene")["importance"]
    genes_of = {unit: sorted({gene_of[column] for column in own if column in gene_of}) for unit, own in columns.items()}
    checks = pd.DataFrame([stability(folds) | pd.DataFrame(deletions).mean().to_dict()])

    write_parquet(tagged(ranked, **tags), importance)
    write_parquet(tagged(table_of_genes, **tags), genes, tables=list(data.kinds))
    save_sets({unit: own for unit, own in genes_of.items() if own}, members)
    write_parquet(tagged(checks, **tags), explanation_checks)
    write_parquet(tagged(find_neighbourhoods(priors, overall.index), **tags), neighbourhoods)
    drawn = priors | {name: Network.load(path) for name, path in clustered.items()}
    with atomic(graphml) as scratch:
        networkx.write_graphml(neighbourhood_graph(drawn, overall), scratch, named_key_ids=True)
    write_tsv(pd.concat(per_patient), patients)
