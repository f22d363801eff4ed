import time

from oncoprior.errors import InputError
from oncoprior.study.config import resolve
from oncoprior.study.failures import print_failures
from oncoprior.study.resources import memory_mb, minutes
from oncoprior.study.study import Study
from oncoprior.study.wiring import Wiring

try:
    study = Study(resolve(config, Path()))
except InputError as error:
    sys.exit(f"Error: {error}")

wiring = Wiring(study)
tasks = study.tasks
RESULTS = study.results
LOGS = f"{RESULTS}/logs"
TABLE = f"{RESULTS}/cohorts/{{cohort}}/{{table}}"
TASK = f"{RESULTS}/tasks/{{task}}"
FOLD = f"{TASK}/models/{{model}}/fold_{{fold}}"
FUSIONS = [name for name, model in study.config["models"].items() if model["type"] == "fusion"]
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
    control="nulls|random",
    edition="(verdict/)?",


onerror:
    print_failures(LOGS, STARTED)
