"""Where the models go wrong: confusion, precision against recall, and calibration."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_curve

from oncoprior.cohort.targets.classes.predictions import as_positions, classes_and_probabilities
from oncoprior.evaluate import ALPHA
from oncoprior.evaluate.classes.calibration import reliability
from oncoprior.report.blocks import Chart
from oncoprior.report.canvas import (
    FULL,
    HALF,
    INK,
    MAX_SERIES,
    PALE,
    add_legend,
    finish,
    new_axes,
    series_style,
    short,
)
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import number

RECALLS = np.linspace(0, 1, 101)
_MAX_NUMBERED, _MAX_NAMED = 12, 50  # classes


def call_charts(task: TaskResults) -> Iterator[Chart]:
    yield _confusion(task)
    yield _reliability(task)
    by_class = {model: precision_by_class(task.predictions_of(model)) for model in task.ranking.index[:MAX_SERIES]}
    yield _precision_recall(
        {model: (curves.mean(axis=1), areas.mean()) for model, (curves, areas) in by_class.items()},
        f"{task.name}/precision_recall",
        "Precision and recall by model",
        "The mean over classes. A curve nearer the top right finds more of a class with fewer false calls. "
        "In brackets is the average precision: 1 is perfect, and a guess gets about the class's share of the samples.",
    )
    curves, areas = by_class[task.best]
    largest = [name for name in task.strata.index if name in areas][:MAX_SERIES]
    yield _precision_recall(
        {name: (curves[name], areas[name]) for name in largest},
        f"{task.name}/precision_recall_by_class",
        f"Precision and recall of {task.best} by class",
        "Each class against all others, with its average precision."
        + (f" Only the {MAX_SERIES} largest classes are drawn." if len(areas) > MAX_SERIES else ""),
    )


def precision_by_class(calls: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """For each tested class, the precision on first reaching each of `RECALLS`, and the exact average precision."""
    classes, probabilities = classes_and_probabilities(calls)
    labels = as_positions(calls)[0]
    curves, areas = {}, {}
    for position in np.unique(labels):
        precision, recall, _ = precision_recall_curve(labels == position, probabilities[:, position])
        precision, recall = precision[-2::-1], recall[-2::-1]
        curves[classes[position]] = precision[np.searchsorted(recall, RECALLS - 1e-9)]
        areas[classes[position]] = np.diff(recall, prepend=0) @ precision
    return pd.DataFrame(curves), pd.Series(areas)


def _precision_recall(curves: dict[str, tuple[pd.Series, float]], name: str, title: str, caption: str) -> Chart:
    axes = new_axes(3.0, xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02), xticks=[0, 0.5, 1])
    lines, parts = [], []
    for position, (series, (precision, area)) in enumerate(curves.items()):
        lines += axes.plot(RECALLS, precision, **series_style(position), zorder=3 if position == 0 else 2)
        parts.append(pd.DataFrame({"of": series, "recall": RECALLS, "precision": precision, "average_precision": area}))
    add_legend(axes, lines, [f"{short(series, 23)} ({area:.3f})" for series, (_, area) in curves.items()])
    return finish(axes, name, title, caption, pd.concat(parts))


def _confusion(task: TaskResults) -> Chart:
    calls = task.predictions_of(task.best)
    classes = classes_and_probabilities(calls)[0]
    counts = pd.crosstab(calls["label"], calls["call"]).reindex(index=classes, columns=classes, fill_value=0)
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0).to_numpy()
    size, names = len(classes), [short(name, 16) for name in classes]
    width = HALF if size <= _MAX_NUMBERED else FULL
    axes = new_axes(0.72 * width, width, xlabel="Called as", ylabel="True class")
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    ticks = range(0, size, -(-size // _MAX_NAMED))
    crowded = size * max(map(len, names)) > 48
    axes.set_xticks(ticks, names[:: ticks.step], rotation=90 if crowded else 0)
    axes.set_yticks(ticks, names[:: ticks.step])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if size <= _MAX_NUMBERED:
        for row, column in np.argwhere(counts.to_numpy()):
            colour = "white" if shares[row, column] > 0.55 else INK
            text = axes.text(column, row, str(counts.iat[row, column]), ha="center", va="center", color=colour)
            text.set_in_layout(False)
    caption = "All test calls; the diagonal holds the right ones. Darker is a larger share of the true class."
    if len(calls) > len(task.once_each):
        caption += " A sample counts each time that it was tested."
    data = counts.rename_axis(index="label", columns="call").stack().rename("calls").reset_index()
    return finish(axes, f"{task.name}/confusion", f"Confusion matrix of {task.best}", caption, data)


def _calibration(task: TaskResults, model: str, alpha: float) -> str:
    own = task.scores.loc[(model, "calibration_error")]
    words = f"The calibration error of {model} is {number(own['mean'])}"
    if pd.isna(own.get("noise_floor")):
        return f"{words}, some or all of it noise."
    finding = "so it is miscalibrated" if own["p_chance"] < alpha else "and no miscalibration is shown"
    return f"{words}, against a noise floor of {own['noise_floor']:.3f}, {finding}."


def _reliability(task: TaskResults) -> Chart:
    models = [model for model in dict.fromkeys([task.best, task.final_model]) if model in task.ranking.index]
    axes = new_axes(3.6, xlabel="Stated probability", ylabel="Share that was right", xlim=(0, 1.03), ylim=(-0.03, 1.05))
    axes.plot([0, 1], [0, 1], color=PALE, linewidth=1, zorder=0)
    lines, parts = [], []
    for position, model in enumerate(models):
        curve, style = reliability(*as_positions(task.predictions_of(model))[:2]), series_style(position)
        lines += axes.plot(curve["confidence"], curve["accuracy"], linewidth=0.8, **style)
        sizes = 6 + 260 * curve["samples"] / curve["samples"].sum()
        axes.scatter(curve["confidence"], curve["accuracy"], s=sizes, color=style["color"], clip_on=False)
        parts.append(curve.assign(model=model))
    add_legend(axes, lines, [short(model, 20) for model in models], below=True)
    caption = (
        "Can the probabilities be taken at face value? Points stray from the diagonal by chance, most of all the small "
        "ones, which hold few samples. Only beyond that does a point under it mean overconfidence. "
    ) + " ".join(_calibration(task, model, ALPHA / len(models)) for model in models)
    return finish(axes, f"{task.name}/reliability", "Reliability", caption, pd.concat(parts))
