import re

SOURCES = {source["file"]: name for name in study.config["sources"] if (source := study.download(name))}


if study.config["simulated"]:

    rule simulate:
        output:
            files=[f"{study.downloads}/{file}" for file in SOURCES],
        log:
            f"{LOGS}/simulate.log",
        benchmark:
            f"{LOGS}/simulate.tsv"
        conda:
            "../envs/cpu.yaml"
        threads: 1
        resources:
            mem_mb=memory_mb(4),
            runtime=minutes(20),
        params:
            stage=wiring.stage("simulate.simulate"),
            folder=lambda w, output: str(Path(output.files[0]).parent),
        script:
            "../workflow/scripts/run_stage.py"

else:

    rule download:
        output:
            target=f"{study.downloads}/{{file}}",
        log:
            f"{LOGS}/download/{{file}}.log",
        benchmark:
            f"{LOGS}/download/{{file}}.tsv"
        wildcard_constraints:
            file="|".join(map(re.escape, SOURCES)),
        localrule: True
        conda:
            "../envs/cpu.yaml"
        threads: 1
        resources:
            mem_mb=memory_mb(4),
            runtime=minutes(120),
        params:
            stage="download.download",
            name=lambda w: SOURCES[w.file],
            source=lambda w: study.download(SOURCES[w.file]),
        script:
            "../workflow/scripts/run_stage.py"
