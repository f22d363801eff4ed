rule gene_names:
    """The table by which every other source's gene names are harmonised."""
    input:
        source=lambda w: source(study.config["gene_names"]),
    output:
        target=f"{RESULTS}/gene_names.parquet",
    log:
        f"{LOGS}/gene_names.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: fingerprint("read_gene_names.py"),
    script:
        "../workflow/scripts/read_gene_names.py"


rule sample_sheet:
    """A cohort's sample sheets, joined into one."""
    input:
        sources=lambda w: [source(sheet) for sheet in study.cohort(w.cohort)["samples"]],
    output:
        target=f"{RESULTS}/cohorts/{{cohort}}/samples.parquet",
    log:
        f"{LOGS}/sample_sheet/{{cohort}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: fingerprint("prepare_sheet.py"),
        options=cohort_options,
    script:
        "../workflow/scripts/prepare_sheet.py"


rule table:
    """One table of a cohort, as samples by features."""
    input:
        unpack(table_sources),
        unpack(gene_names_for),
        sheet=rules.sample_sheet.output.target,
    output:
        target=f"{TABLE}/table.parquet",
    log:
        f"{LOGS}/table/{{cohort}}/{{table}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: fingerprint("prepare_table.py"),
        options=table_options,
    script:
        "../workflow/scripts/prepare_table.py"


rule splits:
    """A task's labels and folds, which all of its models share."""
    input:
        unpack(exclusions),
        sheet=lambda w: sheet_of(tasks[w.task]),
        tables=lambda w: tables_of(tasks[w.task]),
    output:
        target=f"{TASK}/splits.parquet",
    log:
        f"{LOGS}/splits/{{task}}.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: task_code("prepare_task.py", w.task),
        kinds=lambda w: tasks[w.task].kinds,
        options=task_options,
        globs=table_globs,
    script:
        "../workflow/scripts/prepare_task.py"
