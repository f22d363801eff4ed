DOWNLOADS = {entry["file"]: name for name in study.config["sources"] if (entry := study.download(name))}
LINKS = {
    name: reference for reference in [*study.config["sources"], *study.references()] if (name := link_name(reference))
}


if study.config["simulated"]:

    rule simulate:
        """Simulated files in the formats of the real downloads."""
        output:
            files=[f"{study.downloads}/{file}" for file in [*DOWNLOADS, "truth.json"]],
        log:
            f"{LOGS}/simulate.log",
        conda:
            "../envs/cpu.yaml"
        resources:
            **requests.of(per_input_mb=6),
        params:
            code=lambda w: fingerprint("simulate_sources.py"),
            folder=lambda w: study.downloads,
        script:
            "../workflow/scripts/simulate_sources.py"

else:

    rule download:
        """Snakemake deletes outputs before a job and after a failure, so it owns only a link into the shared cache."""
        output:
            link=f"{RESULTS}/sources/{{file}}",
        log:
            f"{LOGS}/download/{{file}}.log",
        wildcard_constraints:
            file="|".join(map(re.escape, DOWNLOADS)),
        localrule: True
        conda:
            "../envs/cpu.yaml"
        resources:
            **requests.of(per_input_mb=6),
        params:
            name=lambda w: DOWNLOADS[w.file],
            sha256=lambda w: study.download(DOWNLOADS[w.file]).get("sha256"),
            # A param whose function takes `output` is not watched: a new address for the same file reruns nothing.
            source=lambda w, output: study.download(DOWNLOADS[w.file]),
            cached=lambda w, output: study.path(DOWNLOADS[w.file]),
        script:
            "../workflow/scripts/download_source.py"


if LINKS:

    rule link:
        """A name without braces for a file of the user's, or a name for one sheet of a workbook."""
        output:
            link=f"{RESULTS}/sources/{{file}}",
        log:
            f"{LOGS}/link/{{file}}.log",
        wildcard_constraints:
            file="[0-9a-f]+/[^/]+",
        localrule: True
        conda:
            "../envs/cpu.yaml"
        resources:
            **requests.of(per_input_mb=6),
        params:
            path=lambda w, output: study.path(LINKS[w.file]),
        script:
            "../workflow/scripts/link_source.py"
