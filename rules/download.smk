import re

SOURCES = {source["file"]: name for name in study.config["sources"] if (source := study.download(name))}


if study.config["simulated"]:

    use rule stage as simulate with:
        output:
            files=[f"{study.downloads}/{file}" for file in [*SOURCES, "truth.json"]],
        log:
            f"{LOGS}/simulate.log",
        params:
            stage=wiring.stage("simulate.simulate"),
            folder=lambda w, output: str(Path(output.files[0]).parent),

else:

    # Snakemake deletes outputs before a job and after a failure, so it owns only a link into the shared cache.
    # It does not watch params whose function takes `output`: a new address for the same file reruns nothing.
    use rule stage as download with:
        output:
            link=f"{wiring.links}/{{file}}",
        log:
            f"{LOGS}/download/{{file}}.log",
        wildcard_constraints:
            file="|".join(map(re.escape, SOURCES)),
        localrule: True
        params:
            stage="download.download",
            name=lambda w: SOURCES[w.file],
            sha256=lambda w: study.download(SOURCES[w.file]).get("sha256"),
            source=lambda w, output: study.download(SOURCES[w.file]),
            cached=lambda w, output: study.path(SOURCES[w.file]),
