use rule model_stage as train with:
    input:
        unpack(lambda w: wiring.fit_inputs(tasks[w.task], w.model)),
    output:
        model=f"{FOLD}/model.safetensors",
        predictions=f"{FOLD}/predictions.parquet",
    log:
        f"{LOGS}/train/{{task}}/{{model}}/{{fold}}.log",
    wildcard_constraints:
        model=f"(?!(?:{'|'.join(FUSIONS)})/)[^/]+",
    params:
        stage=lambda w: wiring.model_stage("train.train_fold", w.model),
        version=lambda w: wiring.model_stage("train.train_fold", w.model),
        recipe=lambda w: wiring.recipe(tasks[w.task], w.model),
        trials=lambda w: wiring.trials(tasks[w.task], w.model),
        fold=lambda w: w.fold,


use rule stage as fuse with:
    input:
        members=lambda w: wiring.fold_files(tasks[w.task], study.parts_of(w.model), "predictions.parquet", [w.fold]),
    output:
        weights=f"{FOLD}/weights.parquet",
        predictions=f"{FOLD}/predictions.parquet",
    log:
        f"{LOGS}/fuse/{{task}}/{{model}}/{{fold}}.log",
    wildcard_constraints:
        model="|".join(FUSIONS),
    params:
        stage=wiring.stage("fuse.fuse_fold"),
        settings=lambda w: study.settings(tasks[w.task], w.model),
        names=lambda w: study.parts_of(w.model),
        tags=lambda w: dict(w.items()),


use rule model_stage as controls with:
    input:
        unpack(lambda w: wiring.data(tasks[w.task]) | wiring.priors(tasks[w.task], w.model)),
    output:
        target=f"{FOLD}/{{control}}.parquet",
    log:
        f"{LOGS}/controls/{{task}}/{{model}}/{{control}}_{{fold}}.log",
    params:
        stage=lambda w: wiring.model_stage("controls.fit_controls", w.model),
        version=lambda w: wiring.model_stage("controls.fit_controls", w.model),
        recipe=lambda w: wiring.null_recipe(tasks[w.task], w.model),
        null_count=lambda w: study.config["verdict"]["nulls"] if w.control == "nulls" else 0,
        tags=lambda w: dict(w.items()),


use rule stage as final_model with:
    input:
        unpack(lambda w: wiring.final_inputs(tasks[w.task])),
    output:
        target=f"{TASK}/model.safetensors",
    log:
        f"{LOGS}/final_model/{{task}}.log",
    params:
        stage=lambda w: wiring.model_stage("final.package_model", tasks[w.task].options["final_model"]),
        names=lambda w: study.parts_of(tasks[w.task].options["final_model"]),
        about=lambda w: {
            "study": study.config["study"],
            "task": w.task,
            "model": tasks[w.task].options["final_model"],
            "simulated": study.config["simulated"],
        }
        | wiring.task_options(tasks[w.task]),
