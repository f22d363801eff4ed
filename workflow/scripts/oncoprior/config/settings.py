"""Every setting, with its type, default and meaning. After a change, run `python -m oncoprior.config.reference`."""

from typing import Annotated, Any, Literal

from pydantic import Field

from oncoprior.config.fields import (
    FILE_NAME,
    SHA256,
    Count,
    Name,
    Named,
    Names,
    Omittable,
    References,
    Section,
    SomeNames,
    key,
)

Classes = list[str | float]
Arguments = dict[str, Any]


class Source(Section):
    needs = (("file",), ("bundled",))

    urls: list[str] = key(
        "Tried in order. One that ends in `/objects/batch` is asked by the Git LFS batch protocol, and needs `sha256` "
        "and `size`.",
        [],
    )
    file: Omittable[Annotated[str, Field(pattern=FILE_NAME)]] = key(
        "The name in the cache. A gzipped answer is decompressed unless this name ends in `.gz`.", None
    )
    release: Omittable[str] = key("Recorded in the study's provenance.", None)
    member: str | None = key("The base name of the file to take when a URL serves a zip or tar archive.", None)
    sha256: Annotated[str, Field(pattern=SHA256)] | None = key(
        "The hash of the cached file, so of the member and not of its archive.", None
    )
    strict: bool = key("With `false`, another hash is logged and accepted.", True)
    size: int | None = key("The file's bytes, for Git LFS.", None)
    advice: Omittable[str] = key("A sentence added to the message when every URL fails.", None)
    bundled: Omittable[str] = key("In place of a download, a file in the workflow's `resources/`.", None)


class Table(Section):
    source: str = key("A reference to a file, a sheet of a workbook or a folder.")
    kind: Omittable[str] = key(
        "One of the [kinds of table](input-files.md). It is needed unless the table's name or format says it.", None
    )
    orientation: Literal["auto", "genes_in_rows", "samples_in_rows"] = key("How the file is laid out.", "auto")
    scale: Literal["auto", "counts", "linear", "log", "zscore", "none"] = key("The values' scale.", "auto")
    ids: Literal["auto", "symbol", "entrez", "ensembl", "as_is"] = key("How genes are named.", "auto")
    columns: Omittable[str | list[str]] = key(
        "The columns to use: a list, a reference to one, or a glob with `*` or `?`, whose fixed prefix and suffix are "
        "cut from gene names.",
        None,
    )
    genes: Omittable[str] = key("A reference to the genes to keep: a list, or another cohort's table.", None)
    probes: Omittable[str] = key("A reference to the platform's table from probes to genes.", None)


class Survival(Section):
    time: str = key("The column of follow-up times.")
    event: str = key("The column that says whether the event happened.")


class Evidence(Section):
    needs = (("library", "term"), ("genes",), ("uniprot",))

    uniprot: Omittable[str] = key("A disease to search UniProt's citations for. This sends the top genes' names.", None)
    genes: Omittable[str] = key("A reference to a list of genes.", None)
    library: Omittable[Name] = key("A source of gene sets.", None)
    term: Omittable[str] = key("One set of that library.", None)


class Cohort(Section):
    samples: References = key("References to sample sheets, which are joined on their ids.")
    tables: Named[Table] = key("The measurements. See [input files](input-files.md).")
    id_column: Omittable[str] = key("The sheets' column of sample ids, if the guess is wrong.", None)
    barcodes: Literal["auto", "tcga", "none"] = key("Whether ids are read as TCGA barcodes.", "auto")
    survival: Survival | None = key("Columns for the report's curves.", None)
    evidence: Evidence | None = key(
        "The genes that count as known for the disease. The first that is set of `uniprot`, `genes` and `library` "
        "applies.",
        None,
    )


class Network(Section):
    sources: References = key("References to its files.")
    format: Literal["auto", "edges", "gmt", "memberships", "string", "biogrid", "reactome", "monarch"] = key(
        "Their layout.", "auto"
    )
    min_score: float | None = key(
        "On the file's own scale; STRING's is 0 to 1,000. Without it all edges are kept, as GINCCo does.", None
    )
    directed: bool = key("Whether an edge list's edges point from the first column to the second.", False)
    genes: bool = key("`false` for a network of other features.", True)


class Complexes(Section):
    needs = (("network", "method"), ("source",))

    network: Omittable[Name] = key("The network to cluster.", None)
    method: Omittable[Literal["dpclus", "mcode", "ipca", "coach"]] = key("How to cluster it.", None)
    settings: Arguments = key("The [method's settings](complexes.md).", {})
    source: Omittable[str] = key("In place of those, a reference to ready-made sets.", None)


class Model(Section):
    type: str = key("One of the [model types](models.md), or one that a package registers.")
    estimator: Omittable[str] = key("For `type: sklearn`, the estimator's class, as `package.module.Class`.", None)
    table: Omittable[Name] = key(
        "The one of its task's tables that the model reads, and on whose genes its prior is built. Without it, X2Graph "
        "and GraphReg read the first, and other models read all.",
        None,
    )
    network: Omittable[str | References] = key(
        "The prior of X2Graph or GraphReg. A list gives X2Graph's early fusion.", None
    )
    complexes: Omittable[Name] = key("The prior of GINCCo.", None)
    members: Omittable[SomeNames] = key("The models of a fusion.", None)
    settings: Arguments = key("The model's own settings.", {})
    by_kind: dict[str, Arguments] = key("Further settings, by the kind of the model's first table.", {})
    trials: Omittable[Count] = key("In place of the task's.", None)


class Enrichment(Section):
    libraries: Names = key("Names of sources that hold gene sets.", ["disgenet", "hallmark"])
    enrichr: list[str] = key("Names of libraries to ask the live Enrichr service for.", [])
    top_genes: int = key("How many of a model's top-ranked genes are tested.", 100, ge=1, le=2000)
    shuffles: int = key("How often the labels are shuffled, to find the genes that follow them.", 999, ge=99, le=10_000)


class Verdict(Section):
    nulls: int = key("How many null priors a real one is compared with.", 19, ge=19, le=10_000)
    metric: str = key("The [metric](scores.md#metrics) that they are compared by.", "macro_auc")
    x2graph: Arguments = key(
        "The smaller settings that X2Graph's real and null graphs share.",
        {"epochs": 15, "learning_rate": 0.02, "views": 1},
    )


class Splits(Section):
    scheme: Literal["kfold", "repeats"] = key("Cross-validation, or repeats of an 80:20 split.", "kfold")
    folds: int = key(
        "The number of folds or repeats. Only the task's own `folds` may give a single one.", 5, ge=1, le=100
    )


class EventBy(Section):
    time: str = key("The column of follow-up times.")
    limit: float = key("The time by which the event counts, in that column's unit.", gt=0)


class TaskDefaults(Section):
    cohort: Omittable[Name] = key("The cohort.", None)
    label: Omittable[str] = key(
        "The sheet's column to predict. Spellings that differ only by case are one class; there may be 2 to 100.", None
    )
    tables: Omittable[Annotated[SomeNames, Field(max_length=6)]] = key(
        "Up to six; without it, all of the cohort's. The first sets the patients and, unless a model names its "
        "`table`, the genes of networks and complexes.",
        None,
    )
    keep: Classes = key("The classes to keep, if not all.", [])
    drop: Classes = key("The classes to leave out.", [])
    merge: dict[Any, Classes] | None = key("Classes to join, as `{new: [old, ...]}`.", None)
    event_by: EventBy | None = key(
        "Turns an event column into `event` and `event-free` by a time. Patients censored earlier are left out.", None
    )
    where: Omittable[dict[str, str | float | bool | list[str | float | bool]]] = key(
        "The samples to keep, as `{COLUMN: VALUE}` or `{COLUMN: [VALUE, ...]}`. Every column must match.", None
    )
    folds: str | None = key(
        "A column with [your own folds](own-data.md#your-own-folds), or with train and test. `splits` then gives only "
        "their number; without that, they are counted each time that the study is planned.",
        None,
    )
    group: str | None = key("A column whose samples stay in one fold.", None)
    exclude_genes: str | list[str] = key(
        "A list, or a reference to one, of genes or features that no model sees. Complexes are found before they are "
        "removed. A table always loses the columns that the task and the cohort's `survival` name.",
        [],
    )
    trusted_features: list[str] = key(
        "Features that stay although they all but repeat the label, because they were measured apart from it.", []
    )
    splits: Omittable[Splits] = key("How patients are held out.", None)
    metric: str = key(
        "The [metric](scores.md#metrics) that ranks the models. It also sets "
        "[how they weigh classes](models.md#protocol).",
        "balanced_accuracy",
    )
    models: SomeNames = key(
        "The models to train. A fusion brings its members.",
        ["ensemble", "x2graph", "gincco_dpclus", "logistic", "xgboost"],
    )
    more_models: Names = key("Models to train besides those.", [])
    explain: Names = key("Those of them to explain.", ["ensemble", "x2graph", "gincco_dpclus", "xgboost"])
    nulls: Names = key("Those of them to compare with null priors.", ["gincco_dpclus"])
    random_controls: Count = key(
        "How many each of RC MLP-R and RC MLP-M to train, matched to the first GINCCo model under `nulls`. Each pair "
        "is a job per fold.",
        0,
    )
    trials: Omittable[Count] = key("In place of the top level's.", None)
    final_model: Name = key("The model saved for `oncoprior predict`.", "ensemble")


class Task(TaskDefaults):
    needs = (("cohort", "label"),)


class External(Section):
    train: Name = key("The task to train on.")
    test: Name = key("The task to test on.")
    models: SomeNames = key("The models to carry over.")


class Settings(Section):
    """A study's configuration, after it is merged over the defaults."""

    study: Name = key("Results go to `results/STUDY`.", "default")
    seed: int = key("Sets the splits, the models and the nulls.", 0, ge=0, le=2**31 - 1)
    preset: Literal["paper", "ablation"] | None = key(
        "`paper` has both papers' settings, writes to `results/paper`, and needs a GPU or a cluster; X2Graph has the "
        "models of Table I, and its baselines a search of 50 trials. `ablation` adds X2Graph's ablation and early "
        "fusion, and three of each of GINCCo's random controls on IC10.",
        None,
    )
    run: Omittable[SomeNames] = key(
        "The tasks to run; without it, the papers' ten. Setting it empties `run_external`, unless you set that too.",
        None,
    )
    run_external: Omittable[Names] = key("The entries of `external` to run.", None)
    data_dir: str = key("Where references that are paths start, relative to the working directory.", ".")
    download_cache: str = key("Relative to the working directory. Studies may share it.", "resources/downloads")
    gene_names: str | None = key("A reference, or `null` to use names as they are written.", "hgnc")
    known_complexes: str | None = key("A reference to gene sets, by which each clustering's recovery is scored.", None)
    trials: Count = key("Trials of a [random search](models.md#search) for each model and fold.", 0)
    settings: dict[str, Arguments] = key("Settings by model type, such as `{xgboost: {depth: 4}}`.", {})
    gpu: bool = key("Whether torch models run on [GPUs](running.md#gpus).", False)
    jobs_per_gpu: int = key("How many jobs share one GPU.", 2, ge=1)
    forks: bool = key(
        "Whether local jobs [start as forks](running.md#threads-memory-and-time), which is quicker.", True
    )
    data_note: str | None = key("A caveat for the top of the report.", None)
    simulated: bool = key("Simulate the downloads, as the demo does.", False)

    sources: Omittable[Named[str | Source]] = key(
        "Each source is a path, or a [download](data-sources.md) with the keys below. Giving a built-in source another "
        "`file` replaces its whole entry, hash included.",
        None,
    )
    cohorts: Omittable[Named[Cohort]] = key("A cohort is a set of patients, with their sheets and tables.", None)
    tasks: Omittable[Named[Task]] = key("A task is something to predict in one cohort.", None)
    task_defaults: Omittable[TaskDefaults] = key("Takes a task's keys, and fills in what a task leaves out.", None)
    networks: Omittable[Named[Network]] = key("A network says which genes are related.", None)
    complexes: Omittable[Named[Complexes]] = key("Complexes are the sets of genes that GINCCo reads.", None)
    models: Omittable[Named[Model]] = key("A model is a type, with its prior and settings.", None)
    enrichment: Omittable[Enrichment] = key("These keys set up [enrichment](enrichment.md).", None)
    verdict: Omittable[Verdict] = key("These keys set up [the verdict](verdict.md) on a prior.", None)
    external: Omittable[Named[External]] = key(
        "An [external validation](prediction.md#external-validation) tests one task's models on another's cohort.", None
    )
