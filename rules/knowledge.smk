use rule stage as network with:
    input:
        unpack(lambda w: wiring.gene_names(study.network(w.network).get("genes", True))),
        sources=lambda w: [wiring.source(source) for source in study.network(w.network)["sources"]],
    output:
        target=f"{RESULTS}/networks/{{network}}.parquet",
    log:
        f"{LOGS}/network/{{network}}.log",
    params:
        stage=wiring.stage("knowledge.prepare_network"),
        options=lambda w: wiring.network_options(w.network),


use rule stage as intersect with:
    input:
        network=rules.network.output.target,
        table=rules.table.output.target,
    output:
        target=f"{TABLE}/networks/{{network}}.parquet",
    log:
        f"{LOGS}/intersect/{{cohort}}/{{table}}/{{network}}.log",
    params:
        stage=wiring.stage("knowledge.intersect"),


use rule stage as library with:
    input:
        unpack(lambda w: wiring.gene_names()),
        source=lambda w: wiring.source(w.name),
    output:
        target=f"{RESULTS}/libraries/{{name}}.parquet",
    log:
        f"{LOGS}/library/{{name}}.log",
    params:
        stage=wiring.stage("knowledge.prepare_library"),


use rule stage as complexes with:
    input:
        unpack(lambda w: wiring.complexes_inputs(w.cohort, w.table, w.name)),
    output:
        target=f"{TABLE}/complexes/{{name}}.parquet",
        listing=f"{TABLE}/complexes/{{name}}.tsv",
    log:
        f"{LOGS}/complexes/{{cohort}}/{{table}}/{{name}}.log",
    resources:
        **demands.of(per_input_mb=20, minutes=60),
    params:
        stage=wiring.stage("complexes.prepare_complexes", "oncoprior.complexes.*"),
        options=lambda w: study.complexes(w.name),


use rule stage as graphs with:
    input:
        network=rules.intersect.output.target,
        table=rules.table.output.target,
    output:
        edges=f"{TABLE}/graphs/{{network}}/{{pruning}}/edges.parquet",
        nodes=f"{TABLE}/graphs/{{network}}/{{pruning}}/nodes.parquet",
    log:
        f"{LOGS}/graphs/{{cohort}}/{{table}}/{{network}}/{{pruning}}.log",
    resources:
        **demands.of(per_input_mb=12),
    params:
        stage=wiring.stage("graphs.store_graphs"),
        prune=lambda w: w.pruning == "pruned",
