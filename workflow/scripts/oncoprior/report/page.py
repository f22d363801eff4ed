"""The order of the report, and its HTML."""

from base64 import b64encode
from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from oncoprior.cohort.targets.metrics import metric_named
from oncoprior.report.audit import audit_blocks
from oncoprior.report.blocks import Block, Gaps, Paragraph, Section, section
from oncoprior.report.canvas import house_style
from oncoprior.report.complexes import complex_tables
from oncoprior.report.conclusions import conclude
from oncoprior.report.explanations import explanation_blocks
from oncoprior.report.external import external_blocks, external_sentences
from oncoprior.report.leaderboard import leaderboard_blocks
from oncoprior.report.methods import describe_task, method_blocks
from oncoprior.report.priors import prior_blocks
from oncoprior.report.published import Published
from oncoprior.report.reporting import Reporting
from oncoprior.report.results import Tables, TaskResults


def build_sections(tasks: list[TaskResults], tables: Tables, about: dict[str, Any]) -> list[Section]:
    if not tasks:  # A failed run may have finished none.
        return []
    published = Published(about["simulated"])
    with house_style():
        return [
            *section("Cohort audit", audit_blocks(tasks, tables["audit"]), anchor="audit"),
            *(Section(task.name, list(_task_blocks(task, published)), anchor=f"task-{task.name}") for task in tasks),
            *section("External validation", external_blocks(tables["external"]), anchor="external"),
            *section("Complexes", complex_tables(tables["complexes"], tasks, published), anchor="complexes"),
            *section("Methods", method_blocks(tasks, tables, about), anchor="methods"),
        ]


def _task_blocks(task: TaskResults, published: Published) -> Iterator[Block]:
    own = Reporting.of(task.target)
    yield Paragraph(describe_task(task))
    yield from section("Which model is best?", [*leaderboard_blocks(task), *published.beside_ours(task)])
    yield from section("Where does it go wrong?", own.error_blocks(task))
    yield from section("What did the prior add?", prior_blocks(task, published))
    yield from section("What do the models rely on?", explanation_blocks(task))
    yield from own.last_blocks(task)


def render(
    sections: list[Section], tasks: list[TaskResults], tables: Tables, about: dict[str, Any], gaps: Gaps | None = None
) -> str:
    environment = Environment(
        loader=PackageLoader("oncoprior.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"base64": lambda svg: b64encode(svg).decode(), "kind": lambda block: type(block).__name__}
    metrics = [metric_named(task.metric) for task in tasks]
    return environment.get_template("report.html").render(
        about=about,
        gaps=gaps,
        one_is_perfect=all(metric.higher_is_better and metric.most == 1 for metric in metrics),
        conclusions=[conclude(task) for task in tasks],
        external=list(external_sentences(tables["external"])) if tasks else [],
        sections=sections,
    )
