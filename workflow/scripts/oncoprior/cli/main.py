"""The `oncoprior` command. Each command imports what it needs when it runs, so that --help answers at once."""

import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer
import yaml
from typer import Argument, Option

from oncoprior.audit import Step
from oncoprior.cli.options import (
    Barcodes,
    Columns,
    Command,
    Genes,
    Ids,
    Orientation,
    Probes,
    Scale,
    Tables,
    Target,
    column_choices,
    grouped,
    pairs,
    reading_options,
)
from oncoprior.cohort.kinds import KINDS
from oncoprior.errors import InputError
from oncoprior.models import MIN_COVERAGE
from oncoprior.predict import MIN_CONFIDENCE

app = typer.Typer(
    help="Predict cancer subtypes with gene networks as priors, and learn whether the prior helped.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}


def _print_steps(steps: list[Step]) -> None:
    for step in steps:
        print(f"  {step.line()}")


@app.command(cls=Command)
def init(
    folder: Annotated[Path, Argument(help="The study's folder.")],
    tables: Tables,
    samples: Annotated[list[Path], Option(help="The sample sheet. Several are joined on their ids.")],
    label: Annotated[str, Option(help="The sheet's column to predict.")],
    drop: Annotated[list[str] | None, Option(help="A class to leave out. May be repeated.")] = None,
    where: Annotated[
        list[str] | None, Option(metavar="COLUMN=VALUE", help="Keep only these samples. May be repeated.")
    ] = None,
    group: Annotated[str | None, Option(help="A column whose samples stay in one fold, such as site.")] = None,
    folds: Annotated[str | None, Option(help="A column with your own folds, or with train and test.")] = None,
    survival: Annotated[
        tuple[str, str] | None, Option(metavar="TIME EVENT", help="Two columns, for Kaplan-Meier curves.")
    ] = None,
    id_column: Annotated[str | None, Option(help="The sheet's column of sample ids, if the guess is wrong.")] = None,
    barcodes: Barcodes = None,
    kind: Annotated[list[str] | None, Option(metavar="NAME=KIND", help=f"One of {', '.join(KINDS)}.")] = None,
    columns: Columns = None,
    genes: Genes = None,
    probes: Probes = None,
    orientation: Orientation = None,
    scale: Scale = None,
    ids: Ids = None,
    network: Annotated[Path | None, Option(help="An edge list or GMT, in place of the downloaded networks.")] = None,
    gene_names: Annotated[Path | None, Option(help="HGNC's complete set, in place of its download.")] = None,
    gene_sets: Annotated[Path | None, Option(help="A GMT, in place of the downloaded enrichment libraries.")] = None,
) -> None:
    """Write FOLDER/config.yaml for your own cohort.

    A table's kind follows from its file's format, from a name such as rna, cnv, mutations, protein, methylation or
    clinical, or from --kind. FILE.xlsx#Sheet names one sheet of a workbook.
    """
    from oncoprior.cli.init import init_study

    written = init_study(
        folder,
        pairs(tables, "rna=FILE"),
        samples,
        label,
        network=network,
        gene_names=gene_names,
        gene_sets=gene_sets,
        group=group,
        drop=drop,
        survival=survival,
        id_column=id_column,
        where=grouped(where, "stage=II"),
        folds=folds,
        barcodes=barcodes,
        kind=pairs(kind, "--kind NAME=KIND"),
        columns=column_choices(columns),
        **reading_options(genes=genes, probes=probes, orientation=orientation, scale=scale, ids=ids),
    )
    print(
        f"Wrote {written}. Next:",
        *(f"oncoprior {step} {shlex.quote(str(folder))}" for step in ("check", "run")),
        sep="\n  ",
    )


@app.command(cls=Command)
def check(
    folder: Annotated[Path, Argument(help="The study's folder.")] = Path(),
    urls: Annotated[bool, Option("--urls", help="Also try each download address of the study.")] = False,
) -> None:
    """Audit a study's inputs. Trains nothing."""
    from oncoprior.cli.check import audit_sections, read_study

    for subject, steps in audit_sections(folder):
        print(subject)
        _print_steps(steps)
    if urls:
        from oncoprior.sources.download import probe

        study = read_study(folder)
        for name in study.references():
            for url, verdict in probe(source) if (source := study.download(name)) else ():
                print(f"{name}: {verdict}: {url}")


@app.command(context_settings=_PASS_ON)
def run(context: typer.Context) -> None:
    """Run a study: oncoprior run [FOLDER] [TARGET] [Snakemake's flags].

    FOLDER holds the config.yaml that init wrote, and gets results/STUDY/report.html. Without one, and without
    --configfile, the built-in study runs, which downloads its data. Finished jobs are never repeated.

    \b
    --cores N        use N cores rather than all
    --dry-run        show what would run, and why
    --forcerun FILE  make a result again, and all that depends on it
    --profile slurm  submit the jobs to a cluster
    verdict          a target that also tests X2Graph's networks against null ones
    """
    from oncoprior.cli.workflow import run_workflow

    run_workflow(context.args)


@app.command(context_settings=_PASS_ON)
def demo(context: typer.Context) -> None:
    """Run every stage offline on a small simulated cohort, into results/demo."""
    from oncoprior.cli.workflow import run_workflow

    run_workflow(context.args, "demo")


@app.command(cls=Command)
def predict(
    model: Annotated[Path, Argument(help="A task's model.safetensors, or the folder of a study with one task.")],
    tables: Tables,
    output: Target,
    adapt: Annotated[bool, Option("--adapt", help="Standardise each gene over this whole, unselected cohort.")] = False,
    min_coverage: Annotated[
        float, Option(min=0, max=1, help="Refuse below this share of the model's genes.")
    ] = MIN_COVERAGE,
    min_confidence: Annotated[
        float, Option(min=0, max=1, help="Call 'uncertain' below this probability.")
    ] = MIN_CONFIDENCE,
    top: Annotated[int, Option(min=0, help="How many genes or complexes to list for each patient.")] = 5,
    columns: Columns = None,
    probes: Probes = None,
    orientation: Orientation = None,
    scale: Scale = None,
    ids: Ids = None,
    barcodes: Barcodes = None,
) -> None:
    """Make calls for new patients. For research, not diagnosis."""
    from oncoprior.cli.output import Output
    from oncoprior.predict.predictor import Predictor, model_file
    from oncoprior.sources.workbook import split_sheet

    target = Output(output)
    named = [*tables, *(probes or ())]
    target.check(model_file(model), *named, *(file.partition("=")[2] for file in named))
    predictor = Predictor.load(model)
    if len(tables) == len(predictor.details["tables"]) == 1 and split_sheet(tables[0])[0].exists():
        tables = [f"{name}={tables[0]}" for name in predictor.details["tables"]]
    files = pairs(tables, "rna=FILE")
    reading = reading_options(probes=probes, orientation=orientation, scale=scale, ids=ids)
    reading |= {
        key: value for key, value in {"columns": column_choices(columns), "barcodes": barcodes}.items() if value
    }
    calls = predictor.predict(files, adapt, min_coverage, min_confidence, top, **reading)
    target.write_table(calls)
    with redirect_stdout(target.messages):
        print(*calls.attrs["reading"], sep="\n")
        for name in files:
            print(f"{name}: covers {calls[f'coverage:{name}'].mean():.1%} of the model's features")
        tally = ", ".join(f"{count} {call}" for call, count in calls["call"].value_counts().items())
        print(f"Wrote {output}: {tally}.")


@app.command(cls=Command)
def cluster(
    edges: Annotated[Path, Argument(help="An edge list: two genes a row, and optionally a score.")],
    output: Target,
    method: Annotated[str, Option(help="dpclus, mcode, ipca or coach.")] = "dpclus",
    min_score: Annotated[float | None, Option(help="Leave out edges that score lower.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="A parameter of the method.")
    ] = None,
) -> None:
    """Find protein complexes, and write one a line, with tabs or commas between genes."""
    from oncoprior.cli.output import Output
    from oncoprior.complexes.cluster import find_complexes
    from oncoprior.knowledge.build import read_network
    from oncoprior.sources.gene_names import GeneNames

    target = Output(output)
    target.check(edges)
    try:
        parameters = {name: yaml.safe_load(value) for name, value in pairs(settings, "density=0.9").items()}
    except yaml.YAMLError:
        raise InputError("Cannot read a value of --set; write a number, true or false.") from None
    network, steps = read_network([edges], "edges", GeneNames.empty(), min_score)
    with redirect_stdout(target.messages):
        _print_steps(steps)
    complexes = find_complexes(network, method.lower(), sys.stderr.isatty(), **parameters)
    target.write_rows(complexes.values())
    print(f"Wrote {output}: {len(complexes):,} complexes from {network.edge_count:,} edges.", file=target.messages)


def main() -> None:
    from oncoprior.runtime.command import as_command

    with as_command(sys.argv[1:]):
        app()
