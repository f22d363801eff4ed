import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

# A bare Snakemake install finds the package here.
sys.path.insert(0, str(Path(workflow.current_basedir.get_path_or_uri(secret_free=True), "workflow/scripts")))


include: "rules/common.smk"
include: "rules/download.smk"
include: "rules/cohorts.smk"
include: "rules/knowledge.smk"
include: "rules/train.smk"
include: "rules/evaluate.smk"
include: "rules/explain.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        f"{RESULTS}/report.html",
        [f"{wiring.task_folder(task)}/model.safetensors" for task in study.run],


rule verdict:
    input:
        f"{RESULTS}/verdict/report.html",


rule downloads:
    input:
        [study.path(reference) for reference in study.references() if study.download(reference)],
