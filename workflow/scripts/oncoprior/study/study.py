"""What a config means: its sources, tasks and models, with defaults filled in and references checked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from oncoprior.cohort.kinds import guess_kind, table_kind
from oncoprior.cohort.targets import chosen_target
from oncoprior.cohort.targets.metrics import Metrics, check_ranking, metric_named
from oncoprior.config import ROOT, Config, lookup, merge
from oncoprior.errors import InputError
from oncoprior.models import CLASS_BALANCE
from oncoprior.models.spec import Context, ModelSpec, refuse_renamed
from oncoprior.models.specs import model_spec
from oncoprior.sources.workbook import split_sheet
from oncoprior.study.idle_keys import Use, refuse_idle_keys
from oncoprior.study.model_checks import check_entry, check_member, check_tables, check_uses
from oncoprior.study.outside_code import outside_code
from oncoprior.study.table_checks import check_table, kind_of_file, sheet_options, table_references, unknown_kind


@dataclass(frozen=True)
class Task:
    name: str
    cohort: str
    kinds: dict[str, str]  # by table; the first table sets the patients
    models: list[str]  # members of fusions included
    options: Config

    @property
    def table(self) -> str:
        return next(iter(self.kinds))

    @property
    def target(self) -> str:
        return chosen_target(self.options)

    @property
    def has_genes(self) -> bool:
        return any(table_kind(kind).has_genes for kind in self.kinds.values())

    @property
    def folds(self) -> list[str]:
        return [str(fold) for fold in range(self.options["splits"]["folds"])]

    def chosen(self, purpose: str) -> list[str]:
        """Those of the task's models that it lists under `explain` or `nulls`."""
        return [model for model in self.options[purpose] if model in self.models]


class Graphs(NamedTuple):
    table: str
    network: str
    pruning: str


class Study:
    def __init__(self, config: Config, folder: Path = Path()) -> None:
        self.config, self.folder = config, folder
        self._kinds: dict[tuple[str, str], str] = {}
        for model_type, settings in config["settings"].items():
            refuse_renamed(model_spec(model_type).name, settings)
        for settings in filter(lambda value: isinstance(value, dict), config["verdict"].values()):
            refuse_renamed("The verdict", settings)
        check_ranking(config["verdict"]["metric"], "verdict")
        self.external = {
            name: lookup(config["external"], name, "external validation") for name in config["run_external"]
        }
        borrowed = [pair[side] for pair in self.external.values() for side in ("train", "test")]
        self.tasks = {name: self._task(name) for name in dict.fromkeys(config["run"] + borrowed)}
        self.run = [self.tasks[name] for name in config["run"]]
        for name, pair in self.external.items():
            for model in pair["models"]:
                if self.spec(model).fuses:
                    raise InputError(f"External validation {name!r} lists a fusion; list its members instead.")
                self._check_model(self.tasks[pair["train"]], model)
        uses = {
            task.name: Use(task.options, {model: self.trials(task, model) for model in task.models})
            for task in self.run
        }
        refuse_idle_keys(config, uses)
        for reference in self.references():
            if not self.download(reference):
                self._local(reference)

    def download(self, reference: str) -> Config | None:
        """A source's entry, if the workflow has to fetch or simulate the file."""
        source = self.config["sources"].get(reference)
        if not isinstance(source, dict) or "file" not in source:
            return None
        # A null switches off an inherited hash, size or member.
        return {key: value for key, value in source.items() if value is not None}

    def path(self, reference: str) -> str:
        """Where a source's file or folder lies. A reference is the name of a source, or else a path."""
        sheet, written = self.sheet(reference), self._written(reference)
        return written.removesuffix(f"#{sheet}") if sheet else written

    def sheet(self, reference: str) -> str:
        """The sheet that a reference to a workbook names, if any."""
        return split_sheet(self.folder / self._written(reference))[1]

    def _local(self, reference: str) -> Path:
        """A source as its reader takes it."""
        if not (path := self.folder / self.path(reference)).exists():
            raise InputError(f"The file {path} does not exist; correct {reference!r} in the config, or data_dir.")
        return self.folder / self._written(reference)

    def _written(self, reference: str) -> str:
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
        table = lookup(self.cohort(cohort)["tables"], name, f"table of cohort {cohort}:")
        if "kind" not in table:
            table = {"kind": self._kind(name, table["source"])} | table
        check_table(name, table)
        return table

    def _kind(self, name: str, source: str) -> str:
        """The file is opened only if the name says nothing, since that needs the jobs' libraries."""
        if named := guess_kind(name):
            return named.name
        if self.download(source):
            raise unknown_kind(name)
        if (name, source) not in self._kinds:
            self._kinds[name, source] = kind_of_file(name, self._local(source))
        return self._kinds[name, source]

    def network(self, name: str) -> Config:
        return lookup(self.config["networks"], name, "network")

    def complexes(self, name: str) -> Config:
        return lookup(self.config["complexes"], name, "entry under complexes")

    def model(self, name: str) -> Config:
        model: Config = lookup(self.config["models"], name, "model")
        check_entry(name, model)
        return model

    def spec(self, model: str) -> ModelSpec:
        return model_spec(self.model(model)["type"])

    def table_of(self, task: Task, model: str) -> str:
        """The table that a model's priors, pruning and `by_kind` follow: the one that it names, or the first."""
        return self.tables_of(task, model)[0]

    def tables_of(self, task: Task, model: str) -> list[str]:
        """All that a model reads, in the task's order."""
        entry, spec = self.model(model), self.spec(model)
        if spec.fuses:
            read = {table for member in entry["members"] for table in self.tables_of(task, member)}
            return [table for table in task.kinds if table in read]
        return [entry.get("table", task.table)] if "table" in entry or spec.one_table else list(task.kinds)

    def graphs_of(self, task: Task, model: str) -> list[Graphs]:
        """The stored graphs that a model's jobs read. A table that some member needs whole is read whole."""
        parts = {part: self.spec(part).reads_graphs for part in self.parts_of(model)}
        whole = {table for part, as_graphs in parts.items() if not as_graphs for table in self.tables_of(task, part)}
        found = [
            Graphs(table, network, "pruned" if self.settings(task, part).get("prune") else "whole")
            for part in parts
            if (table := self.table_of(task, part)) not in whole
            for network in self.networks_of(part)
        ]
        return list(dict.fromkeys(found))

    def needs_positions(self, task: Task, model: str) -> bool:
        """Whether a model's jobs read the genes' positions, from the table of gene names."""
        kinds = (table_kind(task.kinds[table]) for table in self.tables_of(task, model))
        return self.spec(model).reads_positions and any(kind.along_genome for kind in kinds)

    def networks_of(self, model: str) -> list[str]:
        network = self.model(model).get("network", [])
        return [network] if isinstance(network, str) else network

    def parts_of(self, model: str) -> list[str]:
        """The models that are trained for `model`: a fusion's members, or itself."""
        return self.model(model).get("members", [model])

    def settings(self, task: Task, name: str) -> dict[str, Any]:
        """A model's constructor arguments, but for its prior."""
        model, spec, metric = self.model(name), self.spec(name), task.options["metric"]
        kinds = {table: table_kind(task.kinds[table]) for table in self.tables_of(task, name)}
        context = Context(kinds, metric, {member: self.tables_of(task, member) for member in model.get("members", [])})
        settings = {"seed": self.config["seed"]} | spec.implied(context)
        if spec.weighs_classes:
            # One weighting for all of a task's models, or the leaderboard would rank their weightings.
            settings["class_balance"] = metric_named(metric).class_balance or CLASS_BALANCE
        by_kind = model.get("by_kind", {}).get(context.kind.name)
        for layer in (self.config["settings"].get(spec.name), model.get("settings"), by_kind):
            settings |= layer or {}
        if "estimator" not in model:
            return settings
        ours = {key: settings.pop(key) for key in ("seed", "class_balance")}
        return ours | {"estimator": model["estimator"], "settings": settings}

    def recipe(self, task: Task, name: str) -> dict[str, Any]:
        """What a job needs in order to build a model, and to pick its tables from the task's."""
        spec, settings = self.spec(name), self.settings(task, name)
        recipe: dict[str, Any] = {"type": spec.name, "settings": settings, "tables": self.tables_of(task, name)}
        if outside := self.model(name).get("estimator", spec.package and spec.module):
            recipe["code"] = [spec.version, outside_code(outside)]
        return recipe

    def null_recipe(self, task: Task, name: str) -> dict[str, Any]:
        recipe, spec = self.recipe(task, name), self.spec(name)
        smaller = self.config["verdict"].get(spec.name, {}) if spec.slow_nulls else {}
        return recipe | {"settings": recipe["settings"] | smaller}

    def trials(self, task: Task, name: str) -> int:
        return (self.config | task.options | self.model(name))["trials"] if self.spec(name).searched else 0

    def check_estimators(self) -> None:
        """Build each estimator that the config names by class. Unlike the rest, this needs the jobs' libraries."""
        for task in self.run:
            for name in (model for model in task.models if "estimator" in self.model(model)):
                from oncoprior.models.registry import make_model

                make_model(self.spec(name).name, **self.settings(task, name))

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
                found += table_references(self.table(task.cohort, name)).values()
                if table_kind(kind).has_genes:
                    found += [self.config["gene_names"], *self.config["enrichment"]["libraries"]]
            found += [self.evidence(task).get(key) for key in ("genes", "library")]
            found += [source for name in self.networks_used(task, models) for source in self.network(name)["sources"]]
            priors = [self.model(model).get("complexes") for model in models]
            found += [self.complexes(name).get("source") for name in priors if name]
        return list(dict.fromkeys(reference for reference in found if isinstance(reference, str)))

    def _task(self, name: str) -> Task:
        options = merge(self.config["task_defaults"], lookup(self.config["tasks"], name, "task"))
        cohort, metrics = options["cohort"], Metrics.of(chosen_target(options))
        check_ranking(options["metric"], f"task {name}")
        if "metric" in self.config["tasks"][name]:
            lookup(dict.fromkeys(metrics.ranking), options["metric"], f"metric for the target of task {name}:")
        elif options["metric"] not in metrics.ranking:  # The defaults are for another target.
            options["metric"] = metrics.default
        if options.get("folds") and "folds" not in self.config["tasks"][name].get("splits", {}):
            options["splits"] = options["splits"] | {"folds": self._count_folds(options)}
        elif options["splits"]["folds"] < 2 and not options.get("folds"):
            raise InputError(f"Task {name!r} has one fold; set splits to two or more, or set folds to a column.")
        tables = options.get("tables") or self.cohort(cohort)["tables"]
        kinds = {table: self.table(cohort, table)["kind"] for table in tables}
        listed = [*options["models"], *options.get("more_models", [])]
        baselines = (model for kind in kinds.values() for model in table_kind(kind).baselines)
        listed += [model for model in baselines if chosen_target(options) in self.spec(model).targets]
        models = list(dict.fromkeys(part for model in listed for part in (model, *self.parts_of(model))))
        task = Task(name, cohort, kinds, models, options)
        for model in [*models, options["final_model"]]:
            self._check_model(task, model)
        used = [*options["explain"], *options["nulls"], options["final_model"]]
        parts = {model: {part: self.spec(part) for part in (model, *self.parts_of(model))} for model in used}
        check_uses(name, options, parts)
        return task

    def _count_folds(self, options: Config) -> int:
        """This needs the jobs' libraries, so `init` writes the number down."""
        from oncoprior.cohort.own_folds import OwnFolds
        from oncoprior.cohort.samples import read_samples

        cohort = self.cohort(options["cohort"])
        if any(map(self.download, cohort["samples"])):
            raise InputError("The folds of a downloaded sheet cannot be counted beforehand; set splits to {folds: N}.")
        sheets = list(map(self._local, cohort["samples"]))
        sheet, _ = read_samples(sheets, **sheet_options(cohort, [options]))
        return len(OwnFolds.read(sheet, options["folds"], options.get("where", {})).tested)

    def _check_model(self, task: Task, model: str) -> None:
        if task.target not in self.spec(model).targets:
            raise InputError(f"Model {model!r} cannot predict the {task.target} of task {task.name!r}; remove it.")
        for member in self.model(model).get("members", []):
            check_member(model, member, self.spec(member))
        for part in self.parts_of(model):
            check_tables(task.name, task.kinds, part, self.spec(part), self.tables_of(task, part))
