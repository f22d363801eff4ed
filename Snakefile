import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

# A bare Snakemake install finds the package here.
sys.path.insert(0, str(Path(workflow.current_basedir.get_path_or_uri(secret_free=True), "workflow/scripts")))


report: "workflow/report/workflow.rst"


include: "rules/common.smk"
include: "rules/inputs.smk"
include: "rules/params.smk"
include: "rules/download.smk"
include: "rules/cohorts.smk"
include: "rules/knowledge.smk"
include: "rules/train.smk"
include: "rules/evaluate.smk"
include: "rules/explain.smk"
include: "rules/report.smk"
include: "rules/provenance.smk"


rule all:
    default_target: True
    input:
        report=rules.report.output.page.format(variant=""),
        models=rules.provenance.input.models,
        provenance=rules.provenance.output,


rule verdict:
    input:
        report=rules.report.output.page.format(variant="verdict/"),


rule downloads:
    input:
        sources=[source(reference) for reference in study.references() if study.download(reference)],


# `oncoprior check` runs these jobs too, in a scratch folder.
rule prepare:
    input:
        prepared=every_file(map(prepared_files, study.run)),


onstart:
    before_jobs(workflow, requests)


onerror:
    atexit.register(print_failures, Path(LOGS).absolute(), STARTED)


# Outdated results are moved aside before each run, and a failed run still gets its tables and a report.
supervise(workflow, RESULTS, goals=[rules.all.input, rules.verdict.input], links=linked_files())
