"""What a config means: its sources, tasks and models, with defaults filled in and references checked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from oncoprior.config import ROOT, Config, lookup, merge
from oncoprior.errors import InputError
from oncoprior.study.model_types import MODEL_TYPES

# The key in a model's entry that names its prior.
_PRIOR_KEYS = {"x2graph": "network", "graphreg": "network", "gincco": "complexes", "fusion": "members"}


@dataclass(frozen=True)
class Task:
    name: str
    cohort: str
    kinds: dict[str, str]  # by table; the first table sets the patients and the priors' genes
    models: list[str]  # members of fusions included
    options: Config

    @property
    def table(self) -> str:
        return next(iter(self.kinds))

    @property
    def has_genes(self) -> bool:
        return any(kind != "features" for kind in self.kinds.values())

    @property
    def folds(self) -> list[str]:
        return [str(fold) for fold in range(self.options["splits"]["folds"])]

    def chosen(self, purpose: str) -> list[str]:
        """Those of the task's models that it lists under `explain` or `nulls`."""
        return [model for model in self.options[purpose] if model in self.models]


class Study:
    def __init__(self, config: Config, folder: Path = Path()) -> None:
        self.config, self.folder = config, folder
        for model_type in config["settings"]:
            lookup(MODEL_TYPES, model_type, "model type under settings")
        self.external = {
            name: lookup(config["external"], name, "external validation") for name in config["run_external"]
        }
        borrowed = [pair[side] for pair in self.external.values() for side in ("train", "test")]
        self.tasks = {name: self._task(name) for name in dict.fromkeys(config["run"] + borrowed)}
        self.run = [self.tasks[name] for name in config["run"]]
        for name, pair in self.external.items():
            if any(self.model(model)["type"] == "fusion" for model in pair["models"]):
                raise InputError(f"External validation {name!r} lists a fusion; list its members instead.")
        for reference in self.references():
            if not self.download(reference) and not (path := self.folder / self.path(reference)).is_file():
                raise InputError(f"The file {path} does not exist; correct {reference!r} in the config, or data_dir.")

    def download(self, reference: str) -> Config | None:
        """A source's entry, if the workflow has to fetch or simulate the file."""
        source = self.config["sources"].get(reference)
        if not isinstance(source, dict) or "file" not in source:
            return None
        # A null switches off an inherited hash, size or member.
        return {key: value for key, value in source.items() if value is not None}

    def path(self, reference: str) -> str:
        """Where a source lies. A reference is the name of a source, or else a path."""
        source = self.config["sources"].get(reference, reference)
        if isinstance(source, str):
            return str(Path(self.config["data_dir"], Path(source).expanduser()))
        if "bundled" in source:
            return str(ROOT / "resources" / source["bundled"])
        return str(Path(self.downloads, source["file"]))

    @property
    def results(self) -> str:
        return f"results/{self.config['study']}"

    @property
    def downloads(self) -> str:
        cache = Path(self.config["download_cache"]).expanduser()
        return f"{self.results}/simulated" if self.config["simulated"] else str(cache)

    def cohort(self, name: str) -> Config:
        return lookup(self.config["cohorts"], name, "cohort")

    def table(self, cohort: str, name: str) -> Config:
        return {"kind": "expression"} | lookup(self.cohort(cohort)["tables"], name, f"table of cohort {cohort}:")

    def network(self, name: str) -> Config:
        return lookup(self.config["networks"], name, "network")

    def complexes(self, name: str) -> Config:
        return lookup(self.config["complexes"], name, "entry under complexes")

    def model(self, name: str) -> Config:
        model: Config = lookup(self.config["models"], name, "model")
        lookup(MODEL_TYPES, model["type"], f"type of model {name}:")
        needed = _PRIOR_KEYS.get(model["type"])
        if {key for key in _PRIOR_KEYS.values() if key in model} != {needed} - {None}:
            raise InputError(
                f"Model {name!r} is of type {model['type']}; give it {needed or 'no prior'}, and no other."
            )
        return model

    def networks_of(self, model: str) -> list[str]:
        network = self.model(model).get("network", [])
        return [network] if isinstance(network, str) else network

    def parts_of(self, model: str) -> list[str]:
        """The models that are trained for `model`: a fusion's members, or itself."""
        return self.model(model).get("members", [model])

    def settings(self, task: Task, name: str) -> dict[str, Any]:
        """A model's constructor arguments, but for its prior."""
        model, kind = self.model(name), task.kinds[task.table]
        implied: dict[str, Config] = {
            "x2graph": {"prune": kind == "copy_number"},
            "xgboost": {"max_features": 5000} if kind == "expression" else {},
            "ensemble": {"tables": task.kinds, "metric": task.options["metric"]},
        }
        layers = self.config["settings"].get(model["type"]), model.get("settings"), model.get("by_kind", {}).get(kind)
        settings = {"seed": self.config["seed"]} | implied.get(model["type"], {})
        if balance := MODEL_TYPES[model["type"]].balance:
            # One weighting for all of a task's models, or the leaderboard would rank their weightings.
            settings[balance] = 1.0 if task.options["metric"] == "balanced_accuracy" else 0.6
        for layer in layers:
            settings |= layer or {}
        return settings

    def evidence(self, task: Task) -> Config:
        return (task.has_genes and task.chosen("explain") and self.cohort(task.cohort).get("evidence")) or {}

    def networks_used(self, task: Task, models: list[str] | None = None) -> list[str]:
        """Networks that the task's models read, directly or through a clustering."""
        used = []
        for model in task.models if models is None else models:
            used += self.networks_of(model)
            if "complexes" in self.model(model):
                complexes = self.complexes(self.model(model)["complexes"])
                used += [] if "source" in complexes else [complexes["network"]]
        return list(dict.fromkeys(used))

    def references(self) -> list[str]:
        """Every source that the study reads."""
        found: list[Any] = [self.config["known_complexes"]]
        uses = [(task, task.models) for task in self.run]
        uses += [
            (self.tasks[pair[side]], pair["models"]) for pair in self.external.values() for side in ("train", "test")
        ]
        for task, models in uses:
            found += [*self.cohort(task.cohort)["samples"], task.options.get("exclude_genes")]
            for name, kind in task.kinds.items():
                found += [self.table(task.cohort, name).get(key) for key in ("source", "columns")]
                if kind != "features":
                    found += [self.config["gene_names"], *self.config["enrichment"]["libraries"]]
            found += [self.evidence(task).get(key) for key in ("genes", "library")]
            found += [source for name in self.networks_used(task, models) for source in self.network(name)["sources"]]
            priors = [self.model(model).get("complexes") for model in models]
            found += [self.complexes(name).get("source") for name in priors if name]
        return list(dict.fromkeys(reference for reference in found if isinstance(reference, str)))

    def _task(self, name: str) -> Task:
        options = merge(self.config["task_defaults"], lookup(self.config["tasks"], name, "task"))
        cohort = options["cohort"]
        tables = options.get("tables") or self.cohort(cohort)["tables"]
        kinds = {table: self.table(cohort, table)["kind"] for table in tables}
        listed = [*options["models"], *options.get("more_models", [])]
        models = list(dict.fromkeys(part for model in listed for part in (model, *self.parts_of(model))))
        for model in [*models, options["final_model"]]:
            self._check_members(model, len(kinds))
        for model in options["explain"]:
            types = [self.model(part)["type"] for part in self.parts_of(model)]
            # Complexes of different models cannot be ranked together.
            if not all(MODEL_TYPES[each].explains for each in types) or ("gincco" in types and len(types) > 1):
                raise InputError(f"Task {name!r} lists {model!r} under explain, but it has no explanation; remove it.")
        for model in options["nulls"]:
            if self.model(model)["type"] not in ("gincco", "x2graph"):
                raise InputError(f"Task {name!r} lists {model!r} under nulls; only gincco and x2graph models have any.")
        return Task(name, cohort, kinds, models, options)

    def _check_members(self, model: str, tables: int) -> None:
        members = self.model(model).get("members", [])
        for member in members:
            if self.model(member)["type"] in ("fusion", "ensemble"):
                raise InputError(f"{model!r} cannot fuse {member!r}, which is fitted on validation rows; remove it.")
        if tables > 1 and len({bool(self.networks_of(member)) for member in members}) > 1:
            raise InputError(f"{model!r} fuses models of the first table with models of all tables; use the ensemble.")
