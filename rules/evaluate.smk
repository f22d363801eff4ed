rule evaluate:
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
    benchmark:
        f"{LOGS}/evaluate/{{task}}.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(4),
        runtime=minutes(20),
    params:
        stage=wiring.stage("evaluate.evaluate_task"),
        task=lambda w: w.task,
        models=lambda w: tasks[w.task].models,
        metric=lambda w: tasks[w.task].options["metric"],
    script:
        "../workflow/scripts/run_stage.py"


rule external:
    input:
        unpack(lambda w: wiring.external_inputs(w.name, w.model)),
    output:
        metrics=f"{RESULTS}/external/{{name}}/{{model}}/metrics.parquet",
        listing=f"{RESULTS}/external/{{name}}/{{model}}/predictions.tsv",
    log:
        f"{LOGS}/external/{{name}}/{{model}}.log",
    benchmark:
        f"{LOGS}/external/{{name}}/{{model}}.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(10),
        runtime=minutes(120),
    params:
        stage=lambda w: wiring.model_stage("external.validate_externally", w.model),
        recipe=lambda w: wiring.recipe(tasks[study.external[w.name]["train"]], w.model),
        tags=lambda w: {"validation": w.name, "model": w.model},
    script:
        "../workflow/scripts/run_stage.py"
