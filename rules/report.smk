TABLES = (
    "metrics comparisons verdicts controls audit complexes fusion_weights importance "
    "explanation_checks neighbourhoods enrichment evidence external"
).split()
CAPTIONED = ("metrics", "comparisons", "verdicts", "audit", "importance", "enrichment")


rule summary:
    """The study's tables, gathered from its tasks."""
    input:
        unpack(known_complexes),
        parts=lambda w: every_file(table_parts(w)),
        audited=lambda w: every_file(audited(w)),
        complexes=lambda w: list(used_complexes(w)),
    output:
        tables=[f"{STUDY}tables/{table}.parquet" for table in TABLES],
        listings=[
            report(path, f"../workflow/report/{table}.rst", "Tables") if table in CAPTIONED else path
            for table in TABLES
            for path in [f"{STUDY}{table}.tsv"]
        ],
    log:
        f"{LOGS}/summary/{{variant}}summary.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: task_code("gather_tables.py", *tasks),
        parts=table_parts,
        audited=audited,
        complexes=used_complexes,
        tables=lambda w, output: dict(zip(TABLES, output.tables)),
        listings=lambda w, output: dict(zip(TABLES, output.listings)),
        verdict_metric=study.config["verdict"]["metric"],
    script:
        "../workflow/scripts/gather_tables.py"


rule report:
    """The study as one offline page, and each of its charts as a file."""
    input:
        tables=rules.summary.output.tables,
        predictions=expand(rules.evaluate.output.predictions, task=study.config["run"]),
        sheets=[sheet_of(task) for task in study.run],
    output:
        page=report(f"{STUDY}report.html", "../workflow/report/report.rst", "Report"),
        charts=report(
            directory(f"{STUDY}.charts"), "../workflow/report/figure.rst", "Figures", patterns=["{figure}.svg"]
        ),
    log:
        f"{LOGS}/report/{{variant}}report.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: task_code("write_report.py", *tasks),
        tables=lambda w, input: dict(zip(TABLES, input.tables)),
        predictions={task.name: rules.evaluate.output.predictions.format(task=task.name) for task in study.run},
        sheets={task.name: sheet_of(task) for task in study.run},
        tasks=about_tasks,
        about=lambda w: pick(study.config, "study", "seed", "preset", "simulated", "data_note", "verdict"),
    script:
        "../workflow/scripts/write_report.py"
