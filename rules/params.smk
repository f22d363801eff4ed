# The settings that each job gets. A job runs again when they change, so it gets none that it does not use.

from oncoprior.cohort.targets import TARGETS, chosen_target
from oncoprior.runtime.fingerprints import fingerprint
from oncoprior.study.table_checks import sheet_options


def task_code(script, *names, **options):
    """The fingerprint of a script that works on these tasks."""
    targets = sorted({chosen_target(tasks[name].options) for name in names})
    return fingerprint(script, targets=tuple(targets), **options)


def model_code(script, task, model, **options):
    """The fingerprint of a script that fits or applies this model."""
    specs = dict.fromkeys(study.spec(part) for part in (model, *study.parts_of(model)))
    return task_code(script, task, specs=tuple(specs), **options)


def fusion_code(wildcards):
    """A fusion's members reach it as predictions."""
    return task_code("fuse_fold.py", wildcards.task, specs=(study.spec(wildcards.model),))


def controls_code(wildcards):
    unused = () if study.spec(wildcards.model).prior == "complexes" else ("oncoprior.models.gincco.",)
    return model_code("fit_controls.py", wildcards.task, wildcards.model, unused=unused)


def complexes_code(wildcards):
    """Each clustering method is a module of its name."""
    method = study.complexes(wildcards.name).get("method")
    return fingerprint("prepare_complexes.py", *([f"oncoprior.complexes.{method}"] if method else []))


def model_environment(wildcards):
    return "../envs/cuda.yaml" if requests.gpus(wildcards) else "../envs/cpu.yaml"


def pick(settings, *keys):
    return {key: settings[key] for key in keys if key in settings}


def without(settings, *keys):
    return {key: value for key, value in settings.items() if key not in keys}


def cohort_options(wildcards):
    own = [task.options for task in tasks.values() if task.cohort == wildcards.cohort]
    return sheet_options(study.cohort(wildcards.cohort), own)


def table_options(wildcards):
    barcodes = study.cohort(wildcards.cohort).get("barcodes", "auto")
    table = study.table(wildcards.cohort, wildcards.table)
    return without(table, *table_references(table)) | {"barcodes": barcodes}


def table_globs(wildcards):
    task = tasks[wildcards.task]
    return [columns for name in task.kinds if is_glob(columns := study.table(task.cohort, name).get("columns"))]


def task_options(wildcards):
    task = tasks[wildcards.task]
    options = pick(study.cohort(task.cohort), "survival") | task.options
    keys = ("where", "group", "folds", "survival", "exclude_genes", "trusted_features", "splits")
    keys = (*TARGETS[chosen_target(options)].keys, *keys)
    return {key: options[key] for key in keys if options.get(key)} | {"seed": study.config["seed"]}


def about_model(wildcards):
    """What a final model says of its origin."""
    about = {
        "study": study.config["study"],
        "task": wildcards.task,
        "model": tasks[wildcards.task].options["final_model"],
        "simulated": study.config["simulated"],
    }
    return about | task_options(wildcards)


def about_tasks(wildcards):
    """What the report says of each task."""
    return [
        {
            "name": task.name,
            "cohort": task.cohort,
            "tables": task.kinds,
            "models": {name: study.model(name) | {"trials": study.trials(task, name)} for name in task.models},
            "survival": study.cohort(task.cohort).get("survival"),
        }
        | pick(task.options, "label", "where", "folds", "metric", "splits", "final_model")
        for task in study.run
    ]
