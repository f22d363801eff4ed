FUSIONS = "|".join(name for name, model in study.config["models"].items() if "members" in model)


rule train:
    """One model on one fold. The fold `final` has no test rows."""
    input:
        unpack(lambda w: training_data(tasks[w.task], w.model)),
        splits=rules.splits.output.target,
    output:
        model=f"{FOLD}/model.safetensors",
        predictions=f"{FOLD}/predictions.parquet",
    log:
        f"{LOGS}/train/{{task}}/{{model}}/{{fold}}.log",
    wildcard_constraints:
        model=f"(?!(?:{FUSIONS})/)[^/]+",
    conda:
        model_environment
    resources:
        **requests.of(per_input_mb=12, base_mb=3000, minutes=120),
        gpu=requests.gpus,
        jobs_per_gpu=requests.jobs_per_gpu,
    params:
        code=lambda w: model_code("train_fold.py", w.task, w.model),
        version=lambda w: model_code("train_fold.py", w.task, w.model),
        recipe=lambda w: study.recipe(tasks[w.task], w.model),
        trials=lambda w: study.trials(tasks[w.task], w.model),
        fold=lambda w: w.fold,
    script:
        "../workflow/scripts/train_fold.py"


rule fuse:
    """Late fusion of one fold, from its members' predictions."""
    input:
        members=lambda w: every_file(member_predictions(w)),
    output:
        weights=f"{FOLD}/weights.parquet",
        predictions=f"{FOLD}/predictions.parquet",
    log:
        f"{LOGS}/fuse/{{task}}/{{model}}/{{fold}}.log",
    wildcard_constraints:
        model=FUSIONS,
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=fusion_code,
        members=member_predictions,
        settings=lambda w: study.settings(tasks[w.task], w.model),
        tags=lambda w: dict(w.items()),
    script:
        "../workflow/scripts/fuse_fold.py"


rule controls:
    """One fold of a model, refitted on priors that lack the biology."""
    input:
        unpack(lambda w: training_data(tasks[w.task], w.model)),
        splits=rules.splits.output.target,
    output:
        predictions=f"{FOLD}/{{control}}_predictions.parquet",
    log:
        f"{LOGS}/controls/{{task}}/{{model}}/{{control}}_{{fold}}.log",
    conda:
        model_environment
    resources:
        **requests.of(per_input_mb=12, base_mb=3000, minutes=120),
        gpu=requests.gpus,
        jobs_per_gpu=requests.jobs_per_gpu,
    params:
        code=controls_code,
        version=controls_code,
        recipe=lambda w: study.null_recipe(tasks[w.task], w.model),
        null_count=lambda w: study.config["verdict"]["nulls"] if w.control == "nulls" else 0,
        tags=lambda w: dict(w.items()),
    script:
        "../workflow/scripts/fit_controls.py"


rule score_controls:
    """The scores of those fits."""
    input:
        predictions=rules.controls.output.predictions,
        splits=rules.splits.output.target,
    output:
        scores=f"{FOLD}/{{control}}.parquet",
    log:
        f"{LOGS}/score_controls/{{task}}/{{model}}/{{control}}_{{fold}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: task_code("score_controls.py", w.task),
    script:
        "../workflow/scripts/score_controls.py"


rule final_model:
    """A task's final model, packed for `oncoprior predict`."""
    input:
        unpack(final_weights),
        unpack(lambda w: graphs_of(tasks[w.task], tasks[w.task].options["final_model"])),
        unpack(lambda w: gene_names(tasks[w.task].has_genes)),
        splits=rules.splits.output.target,
        tables=lambda w: tables_of(tasks[w.task]),
        models=lambda w: every_file(final_models(w)),
        probes=lambda w: list(platforms(w).values()),
    output:
        target=f"{TASK}/model.safetensors",
    log:
        f"{LOGS}/final_model/{{task}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: model_code("package_model.py", w.task, tasks[w.task].options["final_model"]),
        models=final_models,
        probed=lambda w: list(platforms(w)),
        about=about_model,
    script:
        "../workflow/scripts/package_model.py"
