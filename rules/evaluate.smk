use rule stage as evaluate with:
    input:
        splits=rules.splits.output.target,
        folds=lambda w: wiring.fold_files(tasks[w.task], tasks[w.task].models, "predictions.parquet"),
    output:
        predictions=f"{TASK}/predictions.parquet",
        listing=f"{TASK}/predictions.tsv",
        metrics=f"{TASK}/metrics.parquet",
        comparisons=f"{TASK}/comparisons.parquet",
    log:
        f"{LOGS}/evaluate/{{task}}.log",
    params:
        stage=wiring.stage("evaluate.evaluate_task"),
        task=lambda w: w.task,
        models=lambda w: tasks[w.task].models,
        metric=lambda w: tasks[w.task].options["metric"],


use rule model_stage as external with:
    input:
        unpack(lambda w: wiring.external_inputs(w.name, w.model)),
    output:
        metrics=f"{RESULTS}/external/{{name}}/{{model}}/metrics.parquet",
        listing=f"{RESULTS}/external/{{name}}/{{model}}/predictions.tsv",
    log:
        f"{LOGS}/external/{{name}}/{{model}}.log",
    params:
        stage=lambda w: wiring.model_stage("external.validate_externally", w.model),
        recipe=lambda w: wiring.recipe(tasks[study.external[w.name]["train"]], w.model),
        tags=lambda w: {"validation": w.name, "model": w.model},
