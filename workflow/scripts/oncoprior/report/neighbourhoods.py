"""The top genes, each with its neighbours in each network."""

from collections.abc import Iterator
from itertools import product

import pandas as pd
from matplotlib.collections import LineCollection

from oncoprior.explain.importance import ALL_CLASSES
from oncoprior.report.blocks import Chart
from oncoprior.report.canvas import BLUE, FULL, GREY, PALE, VERMILION, finish, new_axes, short
from oncoprior.report.results import TaskResults, where

_COLUMNS, _HIGH_RANK = 3, 100
_LINES = 9  # the height of one neighbourhood, in lines of text


def neighbourhood_charts(task: TaskResults, model: str) -> Iterator[Chart]:
    if not len(links := task.rows("neighbourhoods", model=model)):
        return
    ranks = task.rows("importance", model=model, **{"class": ALL_CLASSES}).set_index("unit")["rank"]
    networks = links["network"].unique()
    genes = ranks.reindex(links["gene"].unique()).sort_values(kind="stable").index[: max(3, 6 // len(networks))]
    cells = list(product(genes, networks))
    rows = -(-len(cells) // _COLUMNS)
    axes = new_axes(1.55 * rows, FULL, xlim=(0, _COLUMNS), ylim=(rows * _LINES - 0.5, -1))
    axes.set_axis_off()
    edges, points = [], []
    for position, (gene, network) in enumerate(cells):
        left, top = position % _COLUMNS, position // _COLUMNS * _LINES
        own, hub = where(links, gene=gene, network=network), (left + 0.04, top + 4.5)
        axes.text(left, top, short(gene, 48), weight="bold", in_layout=False)
        degree = f"{own['degree'].iloc[0]:,}" if len(own) else "none"
        axes.text(left, top + 1, f"neighbours in {short(network)}: {degree}", color=GREY, size=8, in_layout=False)
        points.append((*hub, VERMILION, 90))
        for line, link in enumerate(own.itertuples()):
            end = (left + 0.2, hub[1] + line - (len(own) - 1) / 2)
            edges.append([hub, end])
            points.append((*end, BLUE if link.neighbour_rank <= _HIGH_RANK else PALE, 30))
            label = f"{short(link.neighbour, 42)}  #{link.neighbour_rank:,}"
            axes.text(end[0] + 0.03, end[1], label, va="center", size=8, in_layout=False)
    axes.add_collection(LineCollection(edges, colors=PALE, linewidths=1, zorder=1))
    dots = pd.DataFrame(points, columns=["x", "y", "colour", "size"])
    # Dots that look alike share one marker in the SVG.
    for (colour, size), alike in dots.groupby(["colour", "size"]):
        axes.scatter(alike["x"], alike["y"], color=colour, s=size, zorder=2)
    caption = (
        "Each of the top few, with its best-ranked neighbours, as in the X2Graph paper's Figure 2. "
        f"# is a neighbour's own rank, and dark ones are in the top {_HIGH_RANK}: many of those suggest a module."
    )
    data = links[links["gene"].isin(genes)]
    yield finish(axes, f"{task.name}/neighbourhoods_{model}", "Network neighbourhoods", caption, data)
