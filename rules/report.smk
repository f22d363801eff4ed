TABLES = (
    "metrics comparisons verdicts controls audit complexes fusion_weights importance "
    "explanation_checks neighbourhoods enrichment evidence external"
).split()


rule summary:
    input:
        unpack(lambda w: wiring.summary_inputs(w.edition)),
    output:
        tables=[f"{RESULTS}/{{edition}}tables/{table}.parquet" for table in TABLES],
        listings=[f"{RESULTS}/{{edition}}{table}.tsv" for table in TABLES],
    log:
        f"{LOGS}/summary/{{edition}}summary.log",
    benchmark:
        f"{LOGS}/summary/{{edition}}summary.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(4),
        runtime=minutes(20),
    params:
        stage=wiring.stage("summary.gather"),
        results=lambda w: RESULTS,
        verdict_metric=study.config["verdict"]["metric"],
    script:
        "../workflow/scripts/run_stage.py"


rule report:
    input:
        tables=rules.summary.output.tables,
        predictions=[f"{wiring.task_folder(task)}/predictions.parquet" for task in study.run],
        sheets=[wiring.sheet(task) for task in study.run],
    output:
        page=f"{RESULTS}/{{edition}}report.html",
        figures=directory(f"{RESULTS}/{{edition}}figures"),
    log:
        f"{LOGS}/report/{{edition}}report.log",
    benchmark:
        f"{LOGS}/report/{{edition}}report.tsv"
    conda:
        "../envs/cpu.yaml"
    threads: 1
    resources:
        mem_mb=memory_mb(4),
        runtime=minutes(20),
    params:
        stage=wiring.stage("report.write_report"),
        tasks=wiring.report_tasks(),
        about={
            key: study.config[key]
            for key in ("study", "seed", "preset", "simulated", "data_note", "trials", "verdict")
        },
    script:
        "../workflow/scripts/run_stage.py"
