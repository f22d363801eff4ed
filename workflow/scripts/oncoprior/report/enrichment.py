"""What is already known about the top genes."""

from collections.abc import Iterator

import pandas as pd

from oncoprior.enrich.top_genes import COMPLEX
from oncoprior.evaluate import ALPHA
from oncoprior.explain.importance import ALL_CLASSES
from oncoprior.report.blocks import Block, Cell, Chart, Paragraph, Table, section
from oncoprior.report.canvas import add_legend, finish, new_axes, series_style, short
from oncoprior.report.reporting import Reporting
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import listed

_SHOWN_OVERALL, _SHOWN_PER_LIST = 5, 3


def enrichment_blocks(task: TaskResults, model: str) -> Iterator[Block]:
    if not len(terms := task.rows("enrichment", model=model)):
        return
    if terms["fdr"].isna().all():
        yield Paragraph(
            "Enrichment was not tested. Copy number changes in runs of neighbouring genes, so the test needs their "
            "cytobands, and most have none: set gene_names to a gene table with locations."
        )
        return
    if not terms["linked"].any():
        yield Paragraph(
            "Enrichment: none of this model's top genes follows the labels more closely than genes follow shuffled "
            f"labels{', once burden is allowed for' * _has_burden(task)}, so no term is claimed for them."
        )
        return
    of_complex = terms["class"].str.startswith(COMPLEX)
    found = terms[(terms["fdr"] < ALPHA) & ~of_complex].sort_values(["fdr", "p_value"], kind="stable")
    overall, scope = found["class"] == ALL_CLASSES, Reporting.of(task.target).overall
    method = (
        "A top gene counts only if it follows the labels more closely than any gene follows shuffled labels. "
        "“Expected” is what the term gets when the model's importances are dealt out again among its own complexes, "
        "or among genes with as many neighbours. FDR is the false discovery rate."
    )
    if any(kind.along_genome for kind in task.kinds):
        method += " Neighbouring genes count once, since their copy number changes together."
    if _has_burden(task):
        method += " Mutations must follow the labels beyond burden, and are compared with genes mutated as often."
    if overall.any():
        best = found[overall].groupby("library", sort=False).head(_SHOWN_OVERALL)
        caption = f"Up to {_SHOWN_OVERALL} terms of each library with an FDR under {ALPHA}, {scope}. {method}"
        yield Table("Enrichment", caption, _cells(best), (0, 1))
    else:
        libraries = listed(terms["library"].unique())
        yield Paragraph(f"Enrichment: {scope}, no term of {libraries} has a false discovery rate under {ALPHA}.")
    if len(by_class := found[~overall]):
        best = by_class.groupby(["class", "library"]).head(_SHOWN_PER_LIST).sort_values("class", kind="stable")
        caption = f"For each class, up to {_SHOWN_PER_LIST} terms of each library with an FDR under {ALPHA}. {method}"
        table = Table("", caption, _with_lists(_cells(best), best, "Called as"), (0, 1, 2))
        yield from section("Enrichment by class", [table], folded=True)
    if len(described := terms[of_complex & (terms["linked"] > 1)]):
        yield from section("What the top complexes are", [_complex_table(described)], folded=True)


def _has_burden(task: TaskResults) -> bool:
    return any(kind.has_burden for kind in task.kinds)


def _complex_table(terms: pd.DataFrame) -> Table:
    best = pd.concat(own.nsmallest(_SHOWN_PER_LIST, "p_value") for _, own in terms.groupby("class", sort=False))
    caption = (
        f"For each top complex with genes that follow the labels, up to {_SHOWN_PER_LIST} terms that share the most "
        "with it, as in the GINCCo paper. A complex's genes are related whatever a model makes of them, so these terms "
        "only describe it, and are no evidence about the disease."
    )
    return Table("", caption, _with_lists(_cells(best).iloc[:, :3], best, "Complex"), (0, 1, 2))


def _with_lists(cells: pd.DataFrame, terms: pd.DataFrame, heading: str) -> pd.DataFrame:
    return pd.DataFrame({heading: terms["class"].str.removeprefix(COMPLEX).to_numpy()}).join(cells)


def _cells(terms: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (
            Cell(row.term, listed(row.genes.split(";"), 8)),
            row.library,
            f"{row.overlap} of {row.term_size:,}",
            f"{row.linked}",
            f"{row.expected:.1f}",
            f"{row.fdr:.2g}",
        )
        for row in terms.itertuples()
    ]
    return pd.DataFrame(rows, columns=["Term", "Library", "Genes in the term", "That count", "Expected", "FDR"])


def evidence_charts(task: TaskResults) -> Iterator[Chart]:
    if not len(evidence := task.rows("evidence")):
        return
    axes = new_axes(3.0, xlabel="Top genes taken", ylabel="Linked to the disease (%)", ylim=(0, 103))
    axes.set_xticks(evidence["top"].unique())
    lines = []
    for position, (_, own) in enumerate(evidence.groupby("model", sort=False)):
        style = series_style(position)
        lines += axes.plot(own["top"], 100 * own["share"], marker="o", markersize=4, **style)
        axes.plot(own["top"], 100 * own["expected_share"], color=style["color"], linestyle=":", linewidth=1)
    add_legend(axes, lines, [short(model, 18) for model in evidence["model"].unique()])
    caption = (
        "The share of each model's top genes with a known link to the disease, as in the X2Graph paper's Figure 4."
    )
    if evidence["expected_share"].notna().any():
        lengths = ", and how often genes are mutated," * _has_burden(task)
        caption += (
            f" Dotted lines give the share that the model's complexes or network{lengths} would bring by themselves."
        )
    yield finish(axes, f"{task.name}/evidence", "Known disease genes", f"{caption} {_reading(evidence)}", evidence)


def _reading(evidence: pd.DataFrame) -> str:
    if evidence["fdr"].isna().all():
        return "The shares could not be tested, and support no claim: well-studied genes reach the top easily."
    if len(beyond := evidence["model"][evidence["fdr"] < ALPHA].unique()):
        return f"The share is beyond chance (FDR under {ALPHA}) for {listed(beyond)} only."
    return f"No model's share is beyond chance (FDR under {ALPHA})."
