use rule stage as gene_names with:
    input:
        source=lambda w: wiring.source(study.config["gene_names"]),
    output:
        target=f"{RESULTS}/gene_names.parquet",
    log:
        f"{LOGS}/gene_names.log",
    params:
        stage=wiring.stage("gene_names.read_gene_names"),


use rule stage as sample_sheet with:
    input:
        sources=lambda w: [wiring.source(source) for source in study.cohort(w.cohort)["samples"]],
    output:
        target=f"{RESULTS}/cohorts/{{cohort}}/samples.parquet",
    log:
        f"{LOGS}/sample_sheet/{{cohort}}.log",
    params:
        stage=wiring.stage("cohorts.prepare_sheet"),
        options=lambda w: wiring.sheet_options(w.cohort),


use rule stage as table with:
    input:
        unpack(lambda w: wiring.table_inputs(w.cohort, w.table)),
        sheet=rules.sample_sheet.output.target,
    output:
        target=f"{TABLE}/table.parquet",
    log:
        f"{LOGS}/table/{{cohort}}/{{table}}.log",
    params:
        stage=wiring.stage("cohorts.prepare_table"),
        options=lambda w: wiring.table_options(w.cohort, w.table),


use rule stage as splits with:
    input:
        unpack(lambda w: wiring.task_inputs(tasks[w.task])),
    output:
        target=f"{TASK}/splits.parquet",
    log:
        f"{LOGS}/splits/{{task}}.log",
    params:
        stage=wiring.stage("tasks.prepare_task"),
        kinds=lambda w: tasks[w.task].kinds,
        options=lambda w: wiring.task_options(tasks[w.task]),
