"""Commands as a user types them, and what a study's preparation makes of the files."""

import shlex
from pathlib import Path

from typer.testing import CliRunner

from oncoprior.cli.main import app
from oncoprior.config import merge, read_yaml, resolve
from oncoprior.runtime.rehearsal import rehearse
from oncoprior.stages.cohorts import prepare_sheet, prepare_table
from oncoprior.stages.gene_names import read_gene_names
from oncoprior.storage import read_by_sample, read_details, read_matrix
from oncoprior.study.study import Study
from oncoprior.study.table_checks import sheet_options, table_references
from tests.workflow.running import write_config

CASES = Path(__file__).parents[1] / "cases"


def command(line):
    """What `oncoprior LINE` prints. Bad input raises InputError."""
    result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def edit(study, changes):
    write_config(Path(study), merge(read_yaml(Path(study, "config.yaml")), changes))


def init(options, study="study"):
    """A study that downloads nothing before its splits are made."""
    command(f"init {study} {options}")
    edit(study, {} if "--gene-names" in options else {"gene_names": None})
    return Path(study)


def read_cohort(study):
    """Writes `sheet` and each table into the study's folder, without the seconds that Snakemake takes to plan that."""
    planned = Study(resolve({}, study), study)
    (task,), cohort = planned.run, planned.cohort("own")
    read_gene_names(planned.config["gene_names"], study / "names")
    prepare_sheet(cohort["samples"], sheet_options(cohort, [task.options]), study / "sheet")
    for name, table in cohort["tables"].items():
        files = table_references(table)
        options = {key: table[key] for key in table.keys() - files} | {"barcodes": cohort.get("barcodes", "auto")}
        prepare_table(sheet=study / "sheet", options=options, target=study / name, gene_names=study / "names", **files)
    return task


def prepared(study):
    """The sheet, each table by its name, the splits, and the columns that the task leaves out."""
    found = {}
    with rehearse(study.absolute()) as rehearsal:
        for job in rehearsal.jobs:
            if rehearsal.absent(job):
                continue
            rehearsal.run(job)
            file = rehearsal.arguments(job).get("target")
            if job.rule == "table":
                found[job.wildcards["table"]] = read_matrix(file)
            elif job.rule == "sample_sheet":
                found["sheet"] = read_by_sample(file)
            elif job.rule == "splits":
                found |= {"splits": read_by_sample(file), "excluded": read_details(file)["excluded"]}
    return found
