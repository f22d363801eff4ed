import atexit
import re
import time

from oncoprior.config import ROOT, resolve
from oncoprior.errors import InputError
from oncoprior.runtime.failures import print_failures
from oncoprior.runtime.resources import JobResources
from oncoprior.runtime.scheduler import before_jobs, before_planning, is_standalone
from oncoprior.runtime.supervision import supervise
from oncoprior.study.study import Study

try:
    study = Study(resolve(config, Path() if is_standalone(workflow) else ROOT))
    before_planning(workflow)
except InputError as error:
    sys.exit(f"Error: {error}")

tasks = study.tasks
requests = JobResources(study)
STARTED = time.time()

RESULTS = study.results
LOGS = f"{RESULTS}/logs"
TABLE = f"{RESULTS}/cohorts/{{cohort}}/{{table}}"
TASK = f"{RESULTS}/tasks/{{task}}"
FOLD = f"{TASK}/models/{{model}}/fold_{{fold}}"
STUDY = f"{RESULTS}/{{variant}}"  # The variant `verdict/` adds X2Graph's null networks.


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
    variant="(verdict/)?",
