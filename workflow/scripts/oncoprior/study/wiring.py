"""The files and settings of each job. Rules name the outputs; this finds the inputs that a config calls for."""

from hashlib import sha256
from pathlib import Path
from typing import Any

from oncoprior.study.code_version import code_version
from oncoprior.study.study import Study, Task

Files = dict[str, Any]


class Wiring:
    def __init__(self, study: Study) -> None:
        self.study, self.config, self.results = study, study.config, study.results
        self.links = f"{self.results}/sources"

    def source(self, reference: str) -> str:
        """The path by which rules know a source: a link if it lies in the download cache, else its own."""
        path = Path(self.study.path(reference))
        if self.study.download(reference) and not self.config["simulated"]:
            return f"{self.links}/{path.name}"
        if "{" not in str(path):
            return str(path)
        # Snakemake reads braces in any path as a wildcard, and has no escape for them.
        link = Path(self.links, sha256(bytes(path.absolute())).hexdigest()[:12], path.name.replace("{", "("))
        if not link.is_symlink():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path.absolute())
        return str(link)

    def cached_files(self) -> dict[str, str]:
        """Where each download lies, by the path that rules know it by."""
        names = [name for name in self.config["sources"] if self.study.download(name) and not self.config["simulated"]]
        return {self.source(name): self.study.path(name) for name in names}

    def stage(self, name: str, *also: str) -> str:
        """A function under `oncoprior.stages`, with the version of the code that it and `also` run."""
        module = f"oncoprior.stages.{name.rpartition('.')[0]}"
        return f"{name}@{code_version(module, *also)}"

    def model_stage(self, name: str, model: str, *also: str) -> str:
        modules = {self.study.spec(part).module for part in (model, *self.study.parts_of(model))}
        return self.stage(name, *also, *sorted(modules))

    def files(self, **references: Any) -> Files:
        """The paths of those values that refer to a source. Lists and absent values are left to `params`."""
        return {key: self.source(value) for key, value in references.items() if isinstance(value, str)}

    def gene_names(self, needed: bool = True) -> Files:
        return {"gene_names": f"{self.results}/gene_names.parquet"} if needed and self.config["gene_names"] else {}

    def table_folder(self, task: Task, table: str | None = None) -> str:
        return f"{self.results}/cohorts/{task.cohort}/{table or task.table}"

    def task_folder(self, task: Task) -> str:
        return f"{self.results}/tasks/{task.name}"

    def sheet(self, task: Task) -> str:
        return f"{self.results}/cohorts/{task.cohort}/samples.parquet"

    def tables(self, task: Task) -> list[str]:
        return [f"{self.table_folder(task, table)}/table.parquet" for table in task.kinds]

    def table_inputs(self, cohort: str, name: str) -> Files:
        table = self.study.table(cohort, name)
        return self.files(source=table["source"], column_file=table.get("columns")) | self.gene_names(
            table["kind"] != "features"
        )

    def table_options(self, cohort: str, name: str) -> dict[str, Any]:
        options = {key: value for key, value in self.study.table(cohort, name).items() if key != "source"}
        return options | {"barcodes": self.study.cohort(cohort).get("barcodes", "auto")}

    def sheet_options(self, cohort: str) -> dict[str, Any]:
        return {key: value for key, value in self.study.cohort(cohort).items() if key in ("id_column", "barcodes")}

    def task_inputs(self, task: Task) -> Files:
        excluded = task.options.get("exclude_genes")
        files = {"sheet": self.sheet(task), "tables": self.tables(task)} | self.files(exclusion_file=excluded)
        return files | self.gene_names(bool(excluded) and task.has_genes)

    def task_options(self, task: Task) -> dict[str, Any]:
        keys = ("label", "keep", "drop", "merge", "event_by", "group", "exclude_genes", "trusted_features", "splits")
        return {key: task.options[key] for key in keys if task.options.get(key)} | {"seed": self.config["seed"]}

    def network_options(self, name: str) -> dict[str, Any]:
        options = {key: value for key, value in self.study.network(name).items() if key not in ("sources", "genes")}
        return {"format": "auto"} | options

    def complexes_inputs(self, cohort: str, table: str, name: str) -> Files:
        complexes, folder = self.study.complexes(name), f"{self.results}/cohorts/{cohort}/{table}"
        files = {"table": f"{folder}/table.parquet"} | self.gene_names(
            self.study.table(cohort, table)["kind"] != "features"
        )
        if "source" in complexes:
            return files | self.files(source=complexes["source"])
        return files | {"network": f"{folder}/networks/{complexes['network']}.parquet"}

    def data(self, task: Task) -> Files:
        return {"splits": f"{self.task_folder(task)}/splits.parquet", "tables": self.tables(task)}

    def priors(self, task: Task, name: str) -> Files:
        model, folder = self.study.model(name), self.table_folder(task)
        if networks := self.study.networks_of(name):
            return {"networks": [f"{folder}/networks/{network}.parquet" for network in networks]}
        if "complexes" in model:
            return {"complexes": f"{folder}/complexes/{model['complexes']}.parquet"}
        return self.gene_names(model["type"] == "ensemble" and "copy_number" in task.kinds.values())

    def fit_inputs(self, task: Task, name: str) -> Files:
        networks = self.study.networks_of(name)
        if self.study.model(name)["type"] == "x2graph" and len(networks) == 1:
            pruning = "pruned" if self.study.settings(task, name)["prune"] else "whole"
            folder = f"{self.table_folder(task)}/graphs/{networks[0]}/{pruning}"
            return {
                "splits": self.data(task)["splits"],
                "graphs": [f"{folder}/edges.parquet", f"{folder}/nodes.parquet"],
            }
        return self.data(task) | self.priors(task, name)

    def recipe(self, task: Task, name: str) -> dict[str, Any]:
        return {"type": self.study.model(name)["type"], "settings": self.study.settings(task, name)}

    def trials(self, task: Task, name: str) -> int:
        model = self.study.model(name)
        return (self.config | task.options | model)["trials"] if self.study.spec(name).searched else 0

    def fold_files(self, task: Task, models: list[str], file: str, folds: list[str] | None = None) -> list[str]:
        folder = self.task_folder(task)
        return [f"{folder}/models/{model}/fold_{fold}/{file}" for model in models for fold in folds or task.folds]

    def final_inputs(self, task: Task) -> Files:
        model = task.options["final_model"]
        files: Files = {"models": self.fold_files(task, self.study.parts_of(model), "model.safetensors", ["final"])}
        if "members" in self.study.model(model):
            files["weights"] = self.fold_files(task, [model], "weights.parquet", ["final"])[0]
        return files | self.data(task) | self.gene_names(task.has_genes)

    def explain_inputs(self, task: Task, name: str) -> Files:
        parts = self.study.parts_of(name)
        files = self.data(task) | {"models": self.fold_files(task, parts, "model.safetensors")}
        if "members" in self.study.model(name):
            files["weights"] = self.fold_files(task, [name], "weights.parquet")
        networks = [path for part in parts for path in self.priors(task, part).get("networks", [])]
        return files | {"networks": list(dict.fromkeys(networks))}

    def null_recipe(self, task: Task, name: str) -> dict[str, Any]:
        recipe = self.recipe(task, name)
        smaller = self.config["verdict"]["x2graph"] if recipe["type"] == "x2graph" else {}
        return recipe | {"settings": recipe["settings"] | smaller}

    def controls(self, task: Task, edition: str) -> list[str]:
        """The task's fits on null priors. The `verdict/` edition adds those of X2Graph, which take longer."""
        plans = [(model, "nulls") for model in task.chosen("nulls")]
        for model in [model for model, _ in plans if self.study.model(model)["type"] == "gincco"][:1]:
            plans += [(model, f"random_{number}") for number in range(task.options["random_controls"])]
        for model in task.models if edition else []:
            entry = self.study.model(model)
            if entry["type"] == "x2graph" and isinstance(entry["network"], str):
                plans.append((model, "nulls"))
        return [
            file for model, kind in dict.fromkeys(plans) for file in self.fold_files(task, [model], f"{kind}.parquet")
        ]

    def explanations(self, task: Task, table: str) -> list[str]:
        return [f"{self.task_folder(task)}/explain/{model}/{table}.parquet" for model in task.chosen("explain")]

    def enrich_inputs(self, task: Task) -> Files:
        evidence = self.study.evidence(task)
        files = self.data(task) | self.gene_names("copy_number" in task.kinds.values())
        files |= {
            "genes": self.explanations(task, "genes"),
            "units": self.explanations(task, "importance"),
            "members": self.explanations(task, "members"),
            "libraries": [self.library(name) for name in self.config["enrichment"]["libraries"]],
        }
        if evidence.get("library") and not {"genes", "uniprot"} & evidence.keys():
            return files | {"evidence_library": self.library(evidence["library"])}
        return files | self.files(evidence_file=evidence.get("genes")) | self.gene_names()

    def library(self, name: str) -> str:
        return f"{self.results}/libraries/{name}.parquet"

    def external_inputs(self, name: str, model: str) -> Files:
        train, test = (self.study.tasks[self.study.external[name][side]] for side in ("train", "test"))
        unseen = {f"test_{key}": files for key, files in self.data(test).items()}
        return self.data(train) | self.priors(train, model) | unseen

    def summary_inputs(self, edition: str) -> Files:
        """Everything that the study's tables are gathered from."""
        files: dict[str, list[str]] = {"external": [], "known_complexes": []}

        def add(key: str, paths: list[str]) -> None:
            files[key] = list(dict.fromkeys([*files.get(key, []), *paths]))

        for task in self.study.run:
            folder, models = self.task_folder(task), {name: self.study.model(name) for name in task.models}
            networks = self.study.networks_used(task)
            add("audited", [self.sheet(task), *self.tables(task), f"{folder}/splits.parquet"])
            add("audited", [f"{self.results}/networks/{network}.parquet" for network in networks])
            add("audited", [f"{self.table_folder(task)}/networks/{network}.parquet" for network in networks])
            add("complexes", [self.priors(task, name)["complexes"] for name in models if "complexes" in models[name]])
            add(
                "fusion_weights",
                self.fold_files(task, [name for name in models if "members" in models[name]], "weights.parquet"),
            )
            add("controls", self.controls(task, edition))
            for table in ("metrics", "comparisons"):
                add(table, [f"{folder}/{table}.parquet"])
            for table in ("importance", "explanation_checks", "neighbourhoods"):
                add(table, self.explanations(task, table))
            enriched = task.chosen("explain") and task.kinds[task.table] != "features"
            for table in ("enrichment", "evidence"):
                add(table, [f"{folder}/{table}.parquet"] if enriched else [])
        for name, pair in self.study.external.items():
            add("external", [f"{self.results}/external/{name}/{model}/metrics.parquet" for model in pair["models"]])
        if self.config["known_complexes"]:
            files["known_complexes"] = [self.source(self.config["known_complexes"])]
        return files | self.gene_names(bool(self.config["known_complexes"]))

    def report_tasks(self) -> list[dict[str, Any]]:
        return [
            {
                "name": task.name,
                "cohort": task.cohort,
                "tables": task.kinds,
                "models": {name: self.study.model(name) | {"trials": self.trials(task, name)} for name in task.models},
                "survival": self.study.cohort(task.cohort).get("survival"),
            }
            | {key: task.options[key] for key in ("label", "metric", "splits", "final_model")}
            for task in self.study.run
        ]
