"""What the biology added: null priors, random controls, fusion weights and X2Graph's ablation."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from oncoprior.cohort.targets.metrics import Metrics
from oncoprior.report.blocks import Block, Cell, Chart, Paragraph, Table
from oncoprior.report.canvas import GREY, VERMILION, finish, row_axes
from oncoprior.report.conclusions import verdicts
from oncoprior.report.published import FULL_COHORT, Published
from oncoprior.report.reporting import Reporting
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import ABSENT, heading, number, spread, title

_PRIORS = {
    "real": "the biological prior",
    "random complexes": "as many complexes, of the same sizes, filled with random genes",
    "no complexes": "the same genes, each on its own",
    "rewired": "a shuffled network in which each gene keeps its number of neighbours",
    "no edges": "the same genes, unconnected",
    "RC MLP-M": "as many complexes and memberships, placed at random",
    "RC MLP-R": "a random number of complexes and memberships",
}
_ABLATED = ["x2graph_unpruned", "x2graph_no_ids", "x2graph_unpruned_no_ids", "x2graph_early"]


def prior_blocks(task: TaskResults, published: Published) -> Iterator[Block]:
    for verdict in verdicts(task):
        yield Paragraph(f"{verdict.model}: {verdict.sentence}")
    if len(controls := task.rows("controls")):
        yield _controls(task, controls, published)
        yield _nulls(task, controls)
    if len(weights := task.rows("fusion_weights")):
        for model, own in weights.groupby("model", sort=False):
            yield from Reporting.of(task.target).fusion_blocks(task, model, own)
    if "x2graph_mondo" in task.models and task.models.keys() & set(_ABLATED):
        yield _ablation(task, published)


def _judged_by(task: TaskResults, controls: pd.DataFrame) -> str:
    used = (name for name in task.rows("verdicts").get("metric", []) if name in controls)
    return next(used, Metrics.of(task.target).for_verdicts)


def _nulls(task: TaskResults, controls: pd.DataFrame) -> Chart:
    metric = _judged_by(task, controls)
    groups = controls.groupby(["model", "prior"], sort=False)[metric]
    several = controls["model"].nunique() > 1
    names = [f"{model}: {prior}" if several else prior for (model, prior), _ in groups]
    axes = row_axes(names, limit=36, xlabel=heading(metric))
    for row, ((_, prior), scores) in enumerate(groups):
        offsets = np.linspace(-0.25, 0.25, len(scores)) if len(scores) > 1 else np.zeros(1)
        style = {"color": VERMILION, "marker": "D", "s": 40} if prior == "real" else {"color": GREY, "s": 14}
        axes.scatter(scores, row + offsets, **style)  # type: ignore[arg-type]
    caption = (
        f"Each point is the same model, trained on one prior{' and averaged over folds' if task.has_folds else ''}. "
        "The diamond is the real prior. The points leave out the uncertainty from the patients, so a lead here is "
        "a gain only if the verdict says so."
    )
    return finish(axes, f"{task.name}/null_priors", "The real prior among null priors", caption, controls)


def _controls(task: TaskResults, controls: pd.DataFrame, published: Published) -> Table:
    rows: list[list[Any]] = []
    metrics = list(dict.fromkeys([_judged_by(task, controls), *Reporting.of(task.target).control_metrics]))
    for (model, prior), own in controls.groupby(["model", "prior"], sort=False):
        scores = [
            Cell(
                spread(own[metric].mean(), own[metric].std()),
                published.aside(task, model, metric, prior) if task.spec(model).random_controls else "",
            )
            for metric in metrics
        ]
        rows.append([model, Cell(prior, _PRIORS[prior]), str(len(own)), *scores])
    caption = "Mean ± standard deviation over the priors drawn."
    if metrics[0] in set(task.rows("verdicts").get("metric", [])):
        caption += f" The verdicts use {title(metrics[0])}."
    if controls["prior"].str.startswith("RC MLP").any():
        caption += " The GINCCo paper's Table 4 has the controls RC MLP-M and RC MLP-R."
    if any(task.spec(model).slow_nulls for model in controls["model"]):
        caption += " X2Graph has the verdict's own settings here, the same for its real and null graphs."
    if any(row[-1].aside for row in rows):
        caption += f" {FULL_COHORT}"
    columns = ["Model", "Prior", "Drawn", *map(heading, metrics)]
    return Table("Controls", caption, pd.DataFrame(rows, columns=columns), (0, 1))


def _design(task: TaskResults, model: str) -> list[str]:
    """Pruning, gene identity and networks, from the model's entry: a study may redefine a built-in name."""
    entry = task.models[model]
    parts = [task.models.get(member, {}) for member in entry.get("members", [])] or [entry]
    switches = [{part.get("settings", {}).get(key, True) for part in parts} for key in ("prune", "gene_ids")]
    if "members" in entry:
        networks = f"{len(parts)}, fused late"
    else:
        networks = f"{len(names)}, in one graph" if isinstance(names := entry.get("network"), list) else "1"
    return [*("some" if len(values) > 1 else "yes" if all(values) else "no" for values in switches), networks]


def _ablation(task: TaskResults, published: Published) -> Table:
    metrics = Reporting.of(task.target).ablation_metrics
    rows: list[list[Any]] = [
        [
            model,
            *_design(task, model),
            *(
                Cell(number(task.scores.loc[(model, metric), "mean"]), published.aside(task, model, metric))
                for metric in metrics
            ),
        ]
        for model in ["x2graph_mondo", *_ABLATED, "x2graph"]
        if model in task.ranking.index
    ]
    cells = pd.DataFrame(rows, columns=["Model", "Node pruning", "Gene identity", "Networks", *map(heading, metrics)])
    caption = (
        "X2Graph with a part removed, as in its paper's Table V. Pruning drops the genes that are unaltered. "
        "Without gene identity the model sees values and wiring, but not which gene is which. "
        "A gap between two rows may be noise: comparisons.tsv has the paired tests."
    )
    if not task.kinds[0].zero_is_normal:
        cells["Node pruning"] = ABSENT
    if any(row[-1].aside for row in rows):
        caption += f" {FULL_COHORT}"
    return Table("Ablation", caption, cells, (0, 1, 2, 3))
