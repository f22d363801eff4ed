rule evaluate:
    """A task's out-of-fold predictions, scores and paired tests."""
    input:
        splits=rules.splits.output.target,
        folds=lambda w: every_file(fold_predictions(w)),
    output:
        predictions=f"{TASK}/predictions.parquet",
        table=f"{TASK}/predictions.tsv",
        metrics=f"{TASK}/metrics.parquet",
        comparisons=f"{TASK}/comparisons.parquet",
    log:
        f"{LOGS}/evaluate/{{task}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: task_code("evaluate_task.py", w.task),
        folds=fold_predictions,
        task=lambda w: w.task,
        metric=lambda w: tasks[w.task].options["metric"],
    script:
        "../workflow/scripts/evaluate_task.py"


rule external:
    """One model, trained on one cohort and applied to another."""
    input:
        unpack(lambda w: graphs_of(external_task(w, "train"), w.model) or prior_of(external_task(w, "train"), w.model)),
        splits=lambda w: rules.splits.output.target.format(task=external_task(w, "train").name),
        tables=lambda w: tables_of(external_task(w, "train")),
        test_splits=lambda w: rules.splits.output.target.format(task=external_task(w, "test").name),
        test_tables=lambda w: tables_of(external_task(w, "test")),
    output:
        predictions=f"{RESULTS}/external/{{name}}/{{model}}/predictions.parquet",
        table=f"{RESULTS}/external/{{name}}/{{model}}/predictions.tsv",
    log:
        f"{LOGS}/external/{{name}}/{{model}}.log",
    conda:
        model_environment
    resources:
        **requests.of(per_input_mb=12, base_mb=3000, minutes=120),
        gpu=requests.gpus,
        jobs_per_gpu=requests.jobs_per_gpu,
    params:
        code=lambda w: model_code("validate_externally.py", external_task(w, "train").name, w.model),
        recipe=lambda w: study.recipe(external_task(w, "train"), w.model),
        tags=lambda w: {"validation": w.name, "model": w.model},
    script:
        "../workflow/scripts/validate_externally.py"


rule score_external:
    """That model's scores on the other cohort."""
    input:
        predictions=rules.external.output.predictions,
    output:
        metrics=f"{RESULTS}/external/{{name}}/{{model}}/metrics.parquet",
    log:
        f"{LOGS}/score_external/{{name}}/{{model}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: task_code("score_external.py", external_task(w, "train").name),
        tags=lambda w: {"validation": w.name, "model": w.model},
    script:
        "../workflow/scripts/score_external.py"
