"""How much a fusion listens to each member, by class."""

import numpy as np
import pandas as pd

from oncoprior.report.blocks import Chart
from oncoprior.report.canvas import GREY, add_legend, finish, row_axes, series_style, short
from oncoprior.report.results import TaskResults

_MAX_CLASSES_DRAWN = 20


def fusion_chart(task: TaskResults, model: str, weights: pd.DataFrame) -> Chart:
    summary = weights.groupby(["member", "class"], sort=False)["weight"].agg(["mean", "std"])
    classes, members = task.strata.index[:_MAX_CLASSES_DRAWN], weights["member"].unique()
    axes = row_axes(classes, limit=20, xlabel="Weight")
    axes.figure.set_figheight(1.3 + len(classes) * (0.1 + 0.11 * len(members)))  # type: ignore[union-attr]
    bars, height = [], 0.8 / len(members)
    for position, member in enumerate(members):
        own, rows = summary.loc[member].reindex(classes), np.arange(len(classes)) + (position + 0.5) * height - 0.4
        colour = series_style(position)["color"]
        bars.append(axes.barh(rows, own["mean"], height * 0.9, color=colour)[0])
        axes.hlines(rows, own["mean"] - own["std"], own["mean"] + own["std"], color=GREY, linewidth=1)
    add_legend(axes, bars, [short(member, 18) for member in members], below=True)
    over = ": mean and standard deviation over folds" if task.has_folds else ""
    caption = (
        f"How much the fused model listens to each member, for each class{over}, as in the X2Graph paper's Figure 5."
    )
    if len(task.strata) > len(classes):
        caption += f" Only the {len(classes)} largest classes are drawn."
    data = summary.rename(columns={"std": "sd"}).reset_index()
    return finish(axes, f"{task.name}/fusion_weights_{model}", f"Fusion weights of {model}", caption, data)
