"""The complexes that GINCCo is wired from: their sizes, their cost, and how many are known ones."""

from collections.abc import Iterator

import pandas as pd

from oncoprior.complexes.summary import MATCH_SCORE, MIN_KNOWN_SIZE
from oncoprior.report.blocks import Cell, Table
from oncoprior.report.published import Published
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import number

# By column: its heading and its format.
_SIZES = {
    "complexes": ("Complexes", ",.0f"),
    "genes": ("Genes", ",.0f"),
    "min_size": ("Smallest", ",.0f"),
    "max_size": ("Largest", ",.0f"),
    "mean_size": ("Mean size", ",.2f"),
    "weights": ("GINCCo's weights", ",.0f"),
    "dense_weights": ("A dense layer's", ",.0f"),
}
_RECOVERY = {
    "known": ("Known complexes", ",.0f"),
    "recall": ("Recall", ".3f"),
    "precision": ("Precision", ".3f"),
    "f_score": ("F-score", ".3f"),
    "mean_best_jaccard": ("Mean best Jaccard", ".3f"),
}


def complex_tables(complexes: pd.DataFrame, tasks: list[TaskResults], published: Published) -> Iterator[Table]:
    clusterings = complexes.to_dict("records")
    papers = [published.clustering(tasks, row["cohort"], row["table"], row["name"]) for row in clusterings]

    def cells(columns: dict[str, tuple[str, str]]) -> pd.DataFrame:
        rows = [
            [
                f"{row['cohort']} / {row['table']}",
                row["name"],
                *(
                    Cell(number(row[key], form), f"paper {paper[key]:{form}}" if key in paper else "")
                    for key, (_, form) in columns.items()
                ),
            ]
            for row, paper in zip(clusterings, papers, strict=True)
        ]
        return pd.DataFrame(rows, columns=["Table", "Clustering", *(title for title, _ in columns.values())])

    if clusterings:
        caption = (
            "GINCCo has one first-layer weight for each gene in each complex; a dense layer as wide connects every "
            "gene to every unit. Our counts, as in the GINCCo paper's Tables 1 and 3."
        )
        if any(papers):
            caption += (
                " Figures marked “paper” are as published, from all of STRING and the full cohort's 24,368 genes."
            )
        yield Table("Sizes and parameters", caption, cells(_SIZES), (0, 1))
    if "known" in complexes:
        caption = (
            f"Recall is the share of known complexes, with {MIN_KNOWN_SIZE} or more genes in the network, that a found "
            f"one matches (an overlap score of {MATCH_SCORE} or more). Precision is the share of found complexes that "
            "match a known one. The Jaccard index is 1 when each known complex is found exactly."
        )
        yield Table("Recovery of known complexes", caption, cells(_RECOVERY), (0, 1))
