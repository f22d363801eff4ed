rule network:
    """A knowledge base as a network of genes."""
    input:
        unpack(lambda w: gene_names(study.network(w.network).get("genes", True))),
        sources=lambda w: [source(each) for each in study.network(w.network)["sources"]],
    output:
        target=f"{RESULTS}/networks/{{network}}.parquet",
    log:
        f"{LOGS}/network/{{network}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: fingerprint("prepare_network.py"),
        options=lambda w: {"format": "auto"} | without(study.network(w.network), "sources", "genes"),
    script:
        "../workflow/scripts/prepare_network.py"


rule intersect:
    """A network on the columns of one table."""
    input:
        network=rules.network.output.target,
        table=rules.table.output.target,
    output:
        target=f"{TABLE}/networks/{{network}}.parquet",
    log:
        f"{LOGS}/intersect/{{cohort}}/{{table}}/{{network}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: fingerprint("intersect_network.py"),
    script:
        "../workflow/scripts/intersect_network.py"


rule library:
    """Gene sets for enrichment."""
    input:
        unpack(lambda w: gene_names()),
        source=lambda w: source(w.name),
    output:
        target=f"{RESULTS}/libraries/{{name}}.parquet",
    log:
        f"{LOGS}/library/{{name}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: fingerprint("prepare_library.py"),
    script:
        "../workflow/scripts/prepare_library.py"


rule complexes:
    """The complexes among a table's genes: found in a network, or ready-made."""
    input:
        unpack(complexes_origin),
        unpack(gene_names_for),
        table=rules.table.output.target,
    output:
        target=f"{TABLE}/complexes/{{name}}.parquet",
        listing=f"{TABLE}/complexes/{{name}}.tsv",
    log:
        f"{LOGS}/complexes/{{cohort}}/{{table}}/{{name}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=20, minutes=60),
    params:
        code=complexes_code,
        options=lambda w: study.complexes(w.name),
    script:
        "../workflow/scripts/prepare_complexes.py"


rule graphs:
    """Each patient's graph over one network."""
    input:
        network=rules.intersect.output.target,
        table=rules.table.output.target,
    output:
        edges=f"{TABLE}/graphs/{{network}}/{{pruning}}/edges.parquet",
        nodes=f"{TABLE}/graphs/{{network}}/{{pruning}}/nodes.parquet",
    log:
        f"{LOGS}/graphs/{{cohort}}/{{table}}/{{network}}/{{pruning}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=12),
    params:
        code=lambda w: fingerprint("store_graphs.py"),
        prune=lambda w: w.pruning == "pruned",
        name=lambda w: w.table,
    script:
        "../workflow/scripts/store_graphs.py"
