rule explain:
    """What one model relies on, over the test patients of all folds."""
    input:
        unpack(lambda w: graphs_of(tasks[w.task], w.model)),
        splits=rules.splits.output.target,
        tables=lambda w: tables_of(tasks[w.task]),
        models=lambda w: every_file(fold_models(w)),
        weights=lambda w: every_file(fold_weights(w)),
        networks=lambda w: every_file(explained_networks(w)),
        clustered=lambda w: every_file(clustered_network(w)),
    output:
        importance=f"{TASK}/explain/{{model}}/importance.parquet",
        genes=f"{TASK}/explain/{{model}}/genes.parquet",
        members=f"{TASK}/explain/{{model}}/members.parquet",
        explanation_checks=f"{TASK}/explain/{{model}}/explanation_checks.parquet",
        neighbourhoods=f"{TASK}/explain/{{model}}/neighbourhoods.parquet",
        graphml=f"{TASK}/explain/{{model}}/neighbourhood.graphml",
        patients=f"{TASK}/explain/{{model}}/patients.tsv",
    log:
        f"{LOGS}/explain/{{task}}/{{model}}.log",
    conda:
        model_environment
    resources:
        **requests.of(per_input_mb=12, base_mb=3000, minutes=120),
        gpu=requests.gpus,
        jobs_per_gpu=requests.jobs_per_gpu,
    params:
        code=lambda w: model_code("explain_model.py", w.task, w.model),
        models=fold_models,
        weights=fold_weights,
        networks=explained_networks,
        clustered=clustered_network,
        tags=lambda w: dict(w.items()),
    script:
        "../workflow/scripts/explain_model.py"


rule enrich:
    """What is known about the top genes of a task's explained models."""
    input:
        unpack(known_genes),
        splits=rules.splits.output.target,
        tables=lambda w: tables_of(tasks[w.task]),
        explanations=lambda w: every_file(explanations(w)),
        libraries=lambda w: every_file(libraries(w)),
    output:
        enrichment=f"{TASK}/enrichment.parquet",
        evidence=f"{TASK}/evidence.parquet",
    log:
        f"{LOGS}/enrich/{{task}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: task_code("enrich_task.py", w.task),
        explanations=explanations,
        libraries=libraries,
        task=lambda w: w.task,
        options=study.config["enrichment"],
        disease=lambda w: study.evidence(tasks[w.task]),
        seed=study.config["seed"],
        with_complexes=lambda w: [
            name for name in tasks[w.task].chosen("explain") if study.spec(name).explains_complexes
        ],
    script:
        "../workflow/scripts/enrich_task.py"
