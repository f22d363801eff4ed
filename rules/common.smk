import atexit
import time

from oncoprior.errors import InputError
from oncoprior.config import ROOT, resolve
from oncoprior.runtime.failures import print_failures
from oncoprior.runtime.resources import JobResources
from oncoprior.runtime.scheduler import before_jobs, before_planning, is_standalone
from oncoprior.runtime.supervision import supervise
from oncoprior.study.study import Study
from oncoprior.study.wiring import Wiring

STANDALONE = is_standalone(workflow)

try:
    study = Study(resolve(config, Path() if STANDALONE else ROOT))
    before_planning(workflow)
except InputError as error:
    sys.exit(f"Error: {error}")

wiring = Wiring(study)
demands = JobResources(study)
tasks = study.tasks
RESULTS = study.results
LOGS = f"{RESULTS}/logs"
TABLE = f"{RESULTS}/cohorts/{{cohort}}/{{table}}"
TASK = f"{RESULTS}/tasks/{{task}}"
FOLD = f"{TASK}/models/{{model}}/fold_{{fold}}"
FUSIONS = [name for name, model in study.config["models"].items() if model["type"] == "fusion"]
FINAL_MODELS = [f"{wiring.task_folder(task)}/model.safetensors" for task in study.run]
STARTED = time.time()


wildcard_constraints:
    cohort="[^/]+",
    table="[^/]+",
    network="[^/]+",
    name="[^/]+",
    task="[^/]+",
    model="[^/]+",
    fold=r"\d+|final",
    pruning="pruned|whole",
    control=r"nulls|random_\d+",
    edition="(verdict/)?",


onstart:
    before_jobs(workflow, demands)


onerror:
    atexit.register(print_failures, Path(LOGS).absolute(), STARTED)


# Every working rule inherits from this one. It calls the function under oncoprior.stages that params.stage names,
# with the rule's inputs, outputs and other params as arguments.
rule stage:
    log:
        f"{LOGS}/stage.log",
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        **demands.of(per_input_mb=6),
    script:
        "../workflow/scripts/run_stage.py"


# The parent of rules that fit or apply the model named by their wildcard `model`.
use rule stage as model_stage with:
    conda:
        lambda w: "../envs/cuda.yaml" if demands.gpus(w) else "../envs/cpu.yaml"
    resources:
        **demands.of(per_input_mb=12, base_mb=3000, minutes=120),
        gpu=demands.gpus,
        jobs_per_gpu=demands.jobs_per_gpu,
