rule gene_names:
    input:
        source=lambda w: study.path(study.config["gene_names"]),
    output:
        target=f"{RESULTS}/gene_names.parquet",
    log:
        f"{LOGS}/gene_names.log",
    benchmark:
        f"{LOGS}/gene_names.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(4),
        runtime=minutes(20),
    params:
        stage=wiring.stage("gene_names.read_gene_names"),
    script:
        "../workflow/scripts/run_stage.py"


rule sample_sheet:
    input:
        sources=lambda w: [study.path(source) for source in study.cohort(w.cohort)["samples"]],
    output:
        target=f"{RESULTS}/cohorts/{{cohort}}/samples.parquet",
    log:
        f"{LOGS}/sample_sheet/{{cohort}}.log",
    benchmark:
        f"{LOGS}/sample_sheet/{{cohort}}.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(4),
        runtime=minutes(20),
    params:
        stage=wiring.stage("cohorts.prepare_sheet"),
        options=lambda w: wiring.sheet_options(w.cohort),
    script:
        "../workflow/scripts/run_stage.py"


rule table:
    input:
        unpack(lambda w: wiring.table_inputs(w.cohort, w.table)),
        sheet=rules.sample_sheet.output.target,
    output:
        target=f"{TABLE}/table.parquet",
    log:
        f"{LOGS}/table/{{cohort}}/{{table}}.log",
    benchmark:
        f"{LOGS}/table/{{cohort}}/{{table}}.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(12),
        runtime=minutes(20),
    params:
        stage=wiring.stage("cohorts.prepare_table"),
        options=lambda w: wiring.table_options(w.cohort, w.table),
    script:
        "../workflow/scripts/run_stage.py"


rule splits:
    input:
        unpack(lambda w: wiring.task_inputs(tasks[w.task])),
    output:
        target=f"{TASK}/splits.parquet",
    log:
        f"{LOGS}/splits/{{task}}.log",
    benchmark:
        f"{LOGS}/splits/{{task}}.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(4),
        runtime=minutes(20),
    params:
        stage=wiring.stage("tasks.prepare_task"),
        kinds=lambda w: tasks[w.task].kinds,
        options=lambda w: wiring.task_options(tasks[w.task]),
    script:
        "../workflow/scripts/run_stage.py"
