rule provenance:
    """What the results rest on, and what each job cost."""
    input:
        sources=lambda w: [source(reference) for reference in study.references()],
        tables=expand(rules.summary.output.tables, variant=""),
        models=expand(rules.final_model.output.target, task=study.config["run"]),
        # Last of all, to count the report's job too; a redrawn report is no reason to run again.
        page=ancient(rules.report.output.page.format(variant="")),
    output:
        config_file=report(f"{RESULTS}/provenance/config.yaml", "../workflow/report/config.rst", "Provenance"),
        inputs=report(f"{RESULTS}/provenance/inputs.tsv", "../workflow/report/inputs.rst", "Provenance"),
        rules=report(f"{RESULTS}/provenance/rules.tsv", "../workflow/report/rules.rst", "Provenance"),
        jobs=f"{RESULTS}/provenance/jobs.tsv",
        packages=f"{RESULTS}/provenance/packages.tsv",
        seeds=f"{RESULTS}/provenance/seeds.tsv",
    log:
        f"{LOGS}/provenance.log",
    conda:
        "../envs/cpu.yaml"
    resources:
        **requests.of(per_input_mb=6),
    params:
        code=lambda w: fingerprint("record_provenance.py"),
        config=study.config,
        logs=lambda w: LOGS,
    script:
        "../workflow/scripts/record_provenance.py"
