"""What is already known about the top genes."""

from collections.abc import Iterator

import pandas as pd

from oncoprior.enrich.top_genes import COMPLEX
from oncoprior.explain.importance import ALL_CLASSES
from oncoprior.report.blocks import Block, Cell, Chart, Paragraph, Table, section
from oncoprior.report.canvas import add_legend, finish, new_axes, series_style, short
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import ALPHA, listed, percent


def enrichment_blocks(task: TaskResults, model: str) -> Iterator[Block]:
    if not len(terms := task.rows("enrichment", model=model)):
        return
    if terms["fdr"].isna().all():
        yield Paragraph(
            "Enrichment was not tested. Copy number changes in runs of neighbouring genes, so the test needs their "
            "cytobands, and most have none: set gene_names to a gene table with locations."
        )
        return
    found = terms[terms["fdr"] < ALPHA].sort_values("p_value", kind="stable")
    overall, of_complex = found["class"] == ALL_CLASSES, found["class"].str.startswith(COMPLEX)
    method = f"FDR is the false discovery rate; terms under {ALPHA} are shown. "
    if "copy_number" in task.tables.values():
        method += "Neighbouring genes count once, since their copy number changes together. "
    caption = (
        f"Terms that hold more of the top genes than chance would, among the genes that the model could see. {method}"
    )
    unchecked = "No null models were run to check them, and well-studied genes match disease terms easily."
    checked = (
        "“Null models” is the share of models with a scrambled prior whose top genes give the term too: "
        "when it is high, the term is no credit to the prior."
    )
    if overall.any():
        best = found[overall].groupby("library", sort=False).head(5)
        yield Table(
            "Enrichment", caption + (checked if best["null_share"].notna().any() else unchecked), _cells(best), (0, 1)
        )
    else:
        libraries = listed(terms["library"].unique())
        yield Paragraph(
            f"Enrichment: over all classes, no term of {libraries} has a false discovery rate under {ALPHA}."
        )
    if len(by_class := found[~overall & ~of_complex]):
        table = _by_list(by_class, sorted(by_class["class"].unique()), "Called as", caption + unchecked)
        yield from section("Enrichment by class", [table], folded=True)
    if of_complex.any():
        caption = (
            f"Terms that hold more of each top complex's genes than chance would, as in the GINCCo paper. {method}"
            "A complex's genes are related whatever a model makes of them, so the terms only say what it is."
        )
        table = _by_list(found[of_complex], list(terms["class"].unique()), "Complex", caption)
        yield from section("Enrichment of the top complexes", [table], folded=True)


def _by_list(terms: pd.DataFrame, order: list[str], heading: str, caption: str) -> Table:
    best = pd.concat(terms[terms["class"] == name].head(3) for name in order)
    cells = _cells(best)
    cells.insert(0, heading, best["class"].str.removeprefix(COMPLEX).to_numpy())
    return Table("", caption, cells, (0, 1, 2))


def _cells(terms: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (
            Cell(row.term, listed(row.genes.split(";"), 8)),
            row.library,
            f"{row.overlap} of {row.term_size:,}",
            f"{row.fdr:.2g}",
            percent(row.null_share),
        )
        for row in terms.itertuples()
    ]
    cells = pd.DataFrame(rows, columns=["Term", "Library", "Genes in the term", "FDR", "Null models"])
    return cells if terms["null_share"].notna().any() else cells.iloc[:, :-1]


def evidence_charts(task: TaskResults) -> Iterator[Chart]:
    if not len(evidence := task.rows("evidence")):
        return
    axes = new_axes(3.0, xlabel="Top genes taken", ylabel="Linked to the disease (%)", ylim=(0, 103))
    axes.set_xticks(evidence["top"].unique())
    lines = []
    for position, (_, own) in enumerate(evidence.groupby("model", sort=False)):
        style = series_style(position)
        lines += axes.plot(own["top"], 100 * own["share"], marker="o", markersize=4, **style)
        axes.plot(own["top"], 100 * own["background_share"], color=style["color"], linestyle=":", linewidth=1)
    add_legend(axes, lines, [short(model, 18) for model in evidence["model"].unique()])
    caption = (
        "The share of each model's top genes with a known link to the disease, as in the X2Graph paper's Figure 4."
    )
    if evidence["background_share"].notna().any():
        caption += " Dotted lines give that share among all the genes that the model could see."
    if "copy_number" in task.tables.values():
        caption += " Top copy-number genes are often neighbours, so one region can move a share a long way by chance."
    yield finish(axes, f"{task.name}/evidence", "Known disease genes", caption, evidence)
