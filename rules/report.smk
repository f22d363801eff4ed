TABLES = (
    "metrics comparisons verdicts controls audit complexes fusion_weights importance "
    "explanation_checks neighbourhoods enrichment evidence external"
).split()
CAPTIONED = ("metrics", "comparisons", "verdicts", "audit", "importance", "enrichment")


use rule stage as summary with:
    input:
        unpack(lambda w: wiring.summary_inputs(w.edition)),
    output:
        tables=[f"{RESULTS}/{{edition}}tables/{table}.parquet" for table in TABLES],
        listings=[
            report(path, f"../workflow/report/{table}.rst", "Tables") if table in CAPTIONED else path
            for table in TABLES
            for path in [f"{RESULTS}/{{edition}}{table}.tsv"]
        ],
    log:
        f"{LOGS}/summary/{{edition}}summary.log",
    params:
        stage=wiring.stage("summary.gather"),
        results=lambda w: RESULTS,
        verdict_metric=study.config["verdict"]["metric"],


use rule stage as report with:
    input:
        tables=rules.summary.output.tables,
        predictions=[f"{wiring.task_folder(task)}/predictions.parquet" for task in study.run],
        sheets=[wiring.sheet(task) for task in study.run],
    output:
        page=report(f"{RESULTS}/{{edition}}report.html", "../workflow/report/report.rst", "Report"),
        charts=report(
            directory(f"{RESULTS}/{{edition}}.charts"),
            "../workflow/report/figure.rst",
            "Figures",
            patterns=["{figure}.svg"],
        ),
    log:
        f"{LOGS}/report/{{edition}}report.log",
    params:
        stage=wiring.stage("report.write_report"),
        tasks=lambda w: wiring.report_tasks(),
        about=lambda w: {
            key: study.config[key] for key in ("study", "seed", "preset", "simulated", "data_note", "verdict")
        },
