use rule stage as provenance with:
    input:
        sources=lambda w: [wiring.source(reference) for reference in study.references()],
        results=lambda w: [f"{RESULTS}/metrics.tsv", *FINAL_MODELS],
        # Last of all, to count the report's job too; a redrawn report is no reason to run again.
        page=ancient(f"{RESULTS}/report.html"),
    output:
        config_file=report(f"{RESULTS}/provenance/config.yaml", "../workflow/report/config.rst", "Provenance"),
        inputs=report(f"{RESULTS}/provenance/inputs.tsv", "../workflow/report/inputs.rst", "Provenance"),
        rules=report(f"{RESULTS}/provenance/rules.tsv", "../workflow/report/rules.rst", "Provenance"),
        jobs=f"{RESULTS}/provenance/jobs.tsv",
        packages=f"{RESULTS}/provenance/packages.tsv",
        seeds=f"{RESULTS}/provenance/seeds.tsv",
    log:
        f"{LOGS}/provenance.log",
    params:
        stage=wiring.stage("provenance.record_provenance"),
        config=study.config,
        logs=lambda w: LOGS,
