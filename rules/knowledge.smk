rule network:
    input:
        unpack(lambda w: wiring.gene_names(study.network(w.network).get("genes", True))),
        sources=lambda w: [study.path(source) for source in study.network(w.network)["sources"]],
    output:
        target=f"{RESULTS}/networks/{{network}}.parquet",
    log:
        f"{LOGS}/network/{{network}}.log",
    benchmark:
        f"{LOGS}/network/{{network}}.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(20),
        runtime=minutes(20),
    params:
        stage=wiring.stage("knowledge.prepare_network"),
        options=lambda w: wiring.network_options(w.network),
    script:
        "../workflow/scripts/run_stage.py"


rule intersect:
    input:
        network=rules.network.output.target,
        table=rules.table.output.target,
    output:
        target=f"{TABLE}/networks/{{network}}.parquet",
    log:
        f"{LOGS}/intersect/{{cohort}}/{{table}}/{{network}}.log",
    benchmark:
        f"{LOGS}/intersect/{{cohort}}/{{table}}/{{network}}.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(4),
        runtime=minutes(20),
    params:
        stage=wiring.stage("knowledge.intersect"),
    script:
        "../workflow/scripts/run_stage.py"


rule library:
    input:
        unpack(lambda w: wiring.gene_names()),
        source=lambda w: study.path(w.name),
    output:
        target=f"{RESULTS}/libraries/{{name}}.parquet",
    log:
        f"{LOGS}/library/{{name}}.log",
    benchmark:
        f"{LOGS}/library/{{name}}.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(4),
        runtime=minutes(20),
    params:
        stage=wiring.stage("knowledge.prepare_library"),
    script:
        "../workflow/scripts/run_stage.py"


rule complexes:
    input:
        unpack(lambda w: wiring.complexes_inputs(w.cohort, w.table, w.name)),
    output:
        target=f"{TABLE}/complexes/{{name}}.parquet",
        listing=f"{TABLE}/complexes/{{name}}.tsv",
    log:
        f"{LOGS}/complexes/{{cohort}}/{{table}}/{{name}}.log",
    benchmark:
        f"{LOGS}/complexes/{{cohort}}/{{table}}/{{name}}.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(40),
        runtime=minutes(60),
    params:
        stage=wiring.stage("complexes.prepare_complexes", "oncoprior.complexes.*"),
        options=lambda w: study.complexes(w.name),
    script:
        "../workflow/scripts/run_stage.py"


rule graphs:
    input:
        network=rules.intersect.output.target,
        table=rules.table.output.target,
    output:
        edges=f"{TABLE}/graphs/{{network}}/{{pruning}}/edges.parquet",
        nodes=f"{TABLE}/graphs/{{network}}/{{pruning}}/nodes.parquet",
    log:
        f"{LOGS}/graphs/{{cohort}}/{{table}}/{{network}}/{{pruning}}.log",
    benchmark:
        f"{LOGS}/graphs/{{cohort}}/{{table}}/{{network}}/{{pruning}}.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(8),
        runtime=minutes(20),
    params:
        stage=wiring.stage("graphs.store_graphs"),
        prune=lambda w: w.pruning == "pruned",
    script:
        "../workflow/scripts/run_stage.py"
