# Input functions, for the files that the config decides on.

from hashlib import sha256

from oncoprior.cohort.kinds import table_kind
from oncoprior.runtime.links import sheet_link
from oncoprior.study.table_checks import is_glob, table_references


def every_file(files):
    """The files in nested lists and mappings, each once."""
    if isinstance(files, str):
        return [files]
    parts = files.values() if isinstance(files, dict) else files
    return list(dict.fromkeys(file for part in parts for file in every_file(part)))


def link_name(reference):
    """Snakemake reads braces in any path as a wildcard, and has no escape for them. Such a file needs a link.

    So does one sheet of a workbook, which is no file.
    """
    path, sheet = Path(study.path(reference)), study.sheet(reference)
    if (sheet or "{" in str(path)) and not study.download(reference):
        name = sheet_link(sheet) if sheet else re.sub("[{}]", "_", path.name)
        return f"{sha256(reference.encode()).hexdigest()[:12]}/{name}"


def source(reference):
    """The path by which rules know a source."""
    if (entry := study.download(reference)) and not study.config["simulated"]:
        return rules.download.output.link.format(file=entry["file"])
    if name := link_name(reference):
        return rules.link.output.link.format(file=name)
    return study.path(reference)


def linked_files():
    """Where the file behind each link lies."""
    paths = {source(reference): study.path(reference) for reference in [*study.config["sources"], *study.references()]}
    return {link: path for link, path in paths.items() if link != path}


def sources(**references):
    """Those values that refer to a source. Lists and absent values are left to `params`."""
    return {key: source(value) for key, value in references.items() if isinstance(value, str)}


def gene_names(needed=True):
    return {"gene_names": rules.gene_names.output.target} if needed and study.config["gene_names"] else {}


def gene_names_for(wildcards):
    return gene_names(table_kind(study.table(wildcards.cohort, wildcards.table)["kind"]).has_genes)


def table_sources(wildcards):
    return sources(**table_references(study.table(wildcards.cohort, wildcards.table)))


def exclusions(wildcards):
    task = tasks[wildcards.task]
    listed = task.options.get("exclude_genes")
    return sources(exclusion_file=listed) | gene_names(bool(listed) and task.has_genes)


def complexes_origin(wildcards):
    """Ready-made complexes, or the network to find them in."""
    entry = study.complexes(wildcards.name)
    if "source" in entry:
        return sources(source=entry["source"])
    return {"network": rules.intersect.output.target.format(network=entry["network"], **wildcards)}


def sheet_of(task):
    return rules.sample_sheet.output.target.format(cohort=task.cohort)


def tables_of(task):
    return [rules.table.output.target.format(cohort=task.cohort, table=table) for table in task.kinds]


def beside_table(output, task, model, **wildcards):
    """An output for the table whose genes a model's prior is cut to."""
    return output.format(cohort=task.cohort, table=study.table_of(task, model), **wildcards)


def networks_of(task, model, names):
    return {name: beside_table(rules.intersect.output.target, task, model, network=name) for name in names}


def complexes_of(task, model):
    return beside_table(rules.complexes.output.target, task, model, name=study.model(model)["complexes"])


def prior_of(task, model):
    if names := study.networks_of(model):
        return {"networks": list(networks_of(task, model, names).values())}
    if "complexes" in study.model(model):
        return {"complexes": complexes_of(task, model)}
    return gene_names(study.needs_positions(task, model))


def graphs_of(task, model):
    """The edges and nodes of each of the stored graphs that a model reads."""
    graphs = [
        expand(rules.graphs.output, cohort=task.cohort, **each._asdict()) for each in study.graphs_of(task, model)
    ]
    return {"graphs": every_file(graphs)} if graphs else {}


def training_data(task, model):
    """The stored graphs of a model that reads them; else the task's tables and the model's prior."""
    return graphs_of(task, model) or {"tables": tables_of(task)} | prior_of(task, model)


def by_fold(output, task, model, **wildcards):
    return [output.format(task=task.name, model=model, fold=fold, **wildcards) for fold in task.folds]


def by_member(output, task, model, fold):
    """An output of each member of a fusion, or of the model itself."""
    return {member: output.format(task=task.name, model=member, fold=fold) for member in study.parts_of(model)}


def is_fusion(model):
    return study.spec(model).fuses


def member_predictions(wildcards):
    return by_member(rules.train.output.predictions, tasks[wildcards.task], wildcards.model, wildcards.fold)


def fold_predictions(wildcards):
    task = tasks[wildcards.task]
    return {
        model: by_fold((rules.fuse if is_fusion(model) else rules.train).output.predictions, task, model)
        for model in task.models
    }


def final_models(wildcards):
    task = tasks[wildcards.task]
    return by_member(rules.train.output.model, task, task.options["final_model"], "final")


def platforms(wildcards):
    task = tasks[wildcards.task]
    return sources(**{name: study.table(task.cohort, name).get("probes") for name in task.kinds})


def final_weights(wildcards):
    model = tasks[wildcards.task].options["final_model"]
    weights = rules.fuse.output.weights.format(task=wildcards.task, model=model, fold="final")
    return {"weights": weights} if is_fusion(model) else {}


def fold_models(wildcards):
    task = tasks[wildcards.task]
    return {fold: by_member(rules.train.output.model, task, wildcards.model, fold) for fold in task.folds}


def fold_weights(wildcards):
    folds = tasks[wildcards.task].folds if is_fusion(wildcards.model) else []
    return {fold: rules.fuse.output.weights.format(fold=fold, **wildcards) for fold in folds}


def explained_networks(wildcards):
    task, parts = tasks[wildcards.task], study.parts_of(wildcards.model)
    several = len(study.tables_of(task, wildcards.model)) > 1
    return {
        f"{study.table_of(task, part)}:{name}" if several else name: file
        for part in parts
        for name, file in networks_of(task, part, study.networks_of(part)).items()
    }


def clustered_network(wildcards):
    """The network in which a model's complexes were found."""
    task, model = tasks[wildcards.task], wildcards.model
    return networks_of(task, model, study.networks_used(task, [model])) if "complexes" in study.model(model) else {}


def external_task(wildcards, side):
    return tasks[study.external[wildcards.name][side]]


def explanations(wildcards):
    output = rules.explain.output
    files = {"genes": output.genes, "units": output.importance, "members": output.members}
    return {
        model: {name: file.format(task=wildcards.task, model=model) for name, file in files.items()}
        for model in tasks[wildcards.task].chosen("explain")
    }


def libraries(wildcards):
    return {name: rules.library.output.target.format(name=name) for name in study.config["enrichment"]["libraries"]}


def known_genes(wildcards):
    """What is known of the task's disease, and the gene names for that list and for copy number's loci."""
    task = tasks[wildcards.task]
    evidence = study.evidence(task)
    if evidence.get("library") and not {"genes", "uniprot"} & evidence.keys():
        library = rules.library.output.target.format(name=evidence["library"])
        has_loci = any(table_kind(kind).along_genome for kind in task.kinds.values())
        return {"evidence_library": library} | gene_names(has_loci)
    return sources(evidence_file=evidence.get("genes")) | gene_names()


def controls_of(task, variant):
    """The task's fits on null priors, as a list of folds for each. The slow ones come with the variant `verdict/`."""
    plans = [(model, "nulls") for model in task.chosen("nulls")]
    for model in [model for model, _ in plans if study.spec(model).random_controls][:1]:
        plans += [(model, f"random_{number}") for number in range(task.options["random_controls"])]
    for model in task.models if variant else []:
        if study.spec(model).slow_nulls and len(study.networks_of(model)) == 1:
            plans.append((model, "nulls"))
    return [
        by_fold(rules.score_controls.output.scores, task, model, control=name) for model, name in dict.fromkeys(plans)
    ]


def table_parts(wildcards):
    """By table of the study, the files to stack. Those in a list are a model's folds, which count only together."""
    enriched = [task.name for task in study.run if task.chosen("explain") and task.has_genes]
    explained = [{"task": task.name, "model": model} for task in study.run for model in task.chosen("explain")]
    fusions = [(task, model) for task in study.run for model in task.models if is_fusion(model)]
    pairs = [{"name": name, "model": model} for name, pair in study.external.items() for model in pair["models"]]
    return {
        "metrics": expand(rules.evaluate.output.metrics, task=study.config["run"]),
        "comparisons": expand(rules.evaluate.output.comparisons, task=study.config["run"]),
        "controls": [folds for task in study.run for folds in controls_of(task, wildcards.variant)],
        "fusion_weights": [by_fold(rules.fuse.output.weights, task, model) for task, model in fusions],
        "importance": [rules.explain.output.importance.format(**each) for each in explained],
        "explanation_checks": [rules.explain.output.explanation_checks.format(**each) for each in explained],
        "neighbourhoods": [rules.explain.output.neighbourhoods.format(**each) for each in explained],
        "enrichment": expand(rules.enrich.output.enrichment, task=enriched),
        "evidence": expand(rules.enrich.output.evidence, task=enriched),
        "external": [rules.score_external.output.metrics.format(**each) for each in pairs],
    }


def prepared_files(task):
    """The files of a task that record what their steps kept."""
    files = [sheet_of(task), *tables_of(task), rules.splits.output.target.format(task=task.name)]
    files += expand(rules.network.output.target, network=study.networks_used(task))
    return every_file([files, [networks_of(task, model, study.networks_used(task, [model])) for model in task.models]])


def audited(wildcards):
    """Each prepared file, by the name that it has in the audit."""
    files = every_file(map(prepared_files, study.run))
    return {file.removeprefix(f"{RESULTS}/").removesuffix(".parquet"): file for file in files}


def used_complexes(wildcards):
    """Each file of complexes, with its row's first columns."""
    return {
        complexes_of(task, model): {
            "cohort": task.cohort,
            "table": study.table_of(task, model),
            "name": study.model(model)["complexes"],
        }
        for task in study.run
        for model in task.models
        if "complexes" in study.model(model)
    }


def known_complexes(wildcards):
    known = study.config["known_complexes"]
    return sources(known_complexes=known) | gene_names(bool(known))
