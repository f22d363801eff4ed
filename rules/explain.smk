use rule model_stage as explain with:
    input:
        unpack(lambda w: wiring.explain_inputs(tasks[w.task], w.model)),
    output:
        importance=f"{TASK}/explain/{{model}}/importance.parquet",
        genes=f"{TASK}/explain/{{model}}/genes.parquet",
        explanation_checks=f"{TASK}/explain/{{model}}/explanation_checks.parquet",
        neighbourhoods=f"{TASK}/explain/{{model}}/neighbourhoods.parquet",
        patients=f"{TASK}/explain/{{model}}/patients.tsv",
    log:
        f"{LOGS}/explain/{{task}}/{{model}}.log",
    params:
        stage=lambda w: wiring.model_stage("explain.explain_model", w.model),
        names=lambda w: study.parts_of(w.model),
        tags=lambda w: dict(w.items()),


use rule stage as enrich with:
    input:
        unpack(lambda w: wiring.enrich_inputs(tasks[w.task], w.edition)),
    output:
        enrichment=f"{TASK}/{{edition}}enrichment.parquet",
        evidence=f"{TASK}/{{edition}}evidence.parquet",
    log:
        f"{LOGS}/enrich/{{edition}}{{task}}.log",
    params:
        stage=wiring.stage("enrich.enrich_task"),
        task=lambda w: w.task,
        options=study.config["enrichment"],
        disease=lambda w: study.evidence(tasks[w.task]),
        parts=lambda w: {model: study.parts_of(model) for model in tasks[w.task].chosen("explain")},
        copy_number=lambda w: "copy_number" in tasks[w.task].kinds.values(),
