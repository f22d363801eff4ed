use rule model_stage as explain with:
    input:
        unpack(lambda w: wiring.explain_inputs(tasks[w.task], w.model)),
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
    params:
        stage=lambda w: wiring.model_stage("explain.explain_model", w.model),
        names=lambda w: study.parts_of(w.model),
        tags=lambda w: dict(w.items()),


use rule stage as enrich with:
    input:
        unpack(lambda w: wiring.enrich_inputs(tasks[w.task])),
    output:
        enrichment=f"{TASK}/enrichment.parquet",
        evidence=f"{TASK}/evidence.parquet",
    log:
        f"{LOGS}/enrich/{{task}}.log",
    params:
        stage=wiring.stage("enrich.enrich_task"),
        task=lambda w: w.task,
        options=study.config["enrichment"],
        disease=lambda w: study.evidence(tasks[w.task]),
        seed=study.config["seed"],
        with_complexes=lambda w: [name for name in tasks[w.task].chosen("explain") if "complexes" in study.model(name)],
