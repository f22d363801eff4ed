# Made from the typed settings by `python -m oncoprior.config.reference`.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
properties:
  study: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', default: default, description: Results go to
      `results/STUDY`.}
  seed: {type: integer, maximum: 2147483647, minimum: 0, default: 0, description: 'Sets the splits, the models and the nulls.'}
  preset:
    anyOf:
    - enum: [paper, ablation]
      type: string
    - {type: 'null'}
    description: '`paper` has both papers'' settings, writes to `results/paper`, and needs a GPU or a cluster; X2Graph has
      the models of Table I, and its baselines a search of 50 trials. `ablation` adds X2Graph''s ablation and early fusion,
      and three of each of GINCCo''s random controls on IC10.'
  run:
    type: array
    items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
    minItems: 1
    uniqueItems: true
    description: The tasks to run; without it, the papers' ten. Setting it empties `run_external`, unless you set that too.
  run_external:
    type: array
    items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
    uniqueItems: true
    description: The entries of `external` to run.
  data_dir: {type: string, default: ., description: 'Where references that are paths start, relative to the working directory.'}
  download_cache: {type: string, default: resources/downloads, description: Relative to the working directory. Studies may
      share it.}
  gene_names:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: hgnc
    description: A reference, or `null` to use names as they are written.
  known_complexes:
    anyOf:
    - {type: string}
    - {type: 'null'}
    description: A reference to gene sets, by which each clustering's recovery is scored.
  trials: {type: integer, maximum: 10000, minimum: 0, default: 0, description: 'Trials of a [random search](models.md#search)
      for each model and fold.'}
  settings:
    type: object
    additionalProperties: {type: object, additionalProperties: true}
    default: {}
    description: 'Settings by model type, such as `{xgboost: {depth: 4}}`.'
  gpu: {type: boolean, default: false, description: 'Whether torch models run on [GPUs](running.md#gpus).'}
  jobs_per_gpu: {type: integer, minimum: 1, default: 2, description: How many jobs share one GPU.}
  forks: {type: boolean, default: true, description: 'Whether local jobs [start as forks](running.md#threads-memory-and-time),
      which is quicker.'}
  data_note:
    anyOf:
    - {type: string}
    - {type: 'null'}
    description: A caveat for the top of the report.
  simulated: {type: boolean, default: false, description: 'Simulate the downloads, as the demo does.'}
  sources:
    type: object
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$:
        anyOf:
        - {type: string}
        - {$ref: '#/$defs/Source'}
    propertyNames: {maxLength: 80}
    additionalProperties: false
    description: Each source is a path, or a [download](data-sources.md) with the keys below. Giving a built-in source another
      `file` replaces its whole entry, hash included.
  cohorts:
    type: object
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$: {$ref: '#/$defs/Cohort'}
    propertyNames: {maxLength: 80}
    additionalProperties: false
    description: A cohort is a set of patients, with their sheets and tables.
  tasks:
    type: object
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$: {$ref: '#/$defs/Task'}
    propertyNames: {maxLength: 80}
    additionalProperties: false
    description: A task is something to predict in one cohort.
  task_defaults: {$ref: '#/$defs/TaskDefaults', description: 'Takes a task''s keys, and fills in what a task leaves out.'}
  networks:
    type: object
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$: {$ref: '#/$defs/Network'}
    propertyNames: {maxLength: 80}
    additionalProperties: false
    description: A network says which genes are related.
  complexes:
    type: object
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$: {$ref: '#/$defs/Complexes'}
    propertyNames: {maxLength: 80}
    additionalProperties: false
    description: Complexes are the sets of genes that GINCCo reads.
  models:
    type: object
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$: {$ref: '#/$defs/Model'}
    propertyNames: {maxLength: 80}
    additionalProperties: false
    description: A model is a type, with its prior and settings.
  enrichment: {$ref: '#/$defs/Enrichment', description: 'These keys set up [enrichment](enrichment.md).'}
  verdict: {$ref: '#/$defs/Verdict', description: 'These keys set up [the verdict](verdict.md) on a prior.'}
  external:
    type: object
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]*$: {$ref: '#/$defs/External'}
    propertyNames: {maxLength: 80}
    additionalProperties: false
    description: An [external validation](prediction.md#external-validation) tests one task's models on another's cohort.
title: Settings
description: A study's configuration, after it is merged over the defaults.
additionalProperties: false
$defs:
  EventBy:
    type: object
    properties:
      time: {type: string, description: The column of follow-up times.}
      limit: {type: number, exclusiveMinimum: 0, description: 'The time by which the event counts, in that column''s unit.'}
    required: [time, limit]
    title: EventBy
    additionalProperties: false
  Splits:
    type: object
    properties:
      scheme:
        enum: [kfold, repeats]
        type: string
        default: kfold
        description: Cross-validation, or repeats of an 80:20 split.
      folds: {type: integer, maximum: 100, minimum: 1, default: 5, description: The number of folds or repeats. Only the task's
          own `folds` may give a single one.}
    title: Splits
    additionalProperties: false
  Source:
    type: object
    properties:
      urls:
        type: array
        items: {type: string}
        default: []
        description: Tried in order. One that ends in `/objects/batch` is asked by the Git LFS batch protocol, and needs `sha256`
          and `size`.
      file: {type: string, pattern: '^\w[\w.+-]*$', description: The name in the cache. A gzipped answer is decompressed unless
          this name ends in `.gz`.}
      release: {type: string, description: Recorded in the study's provenance.}
      member:
        anyOf:
        - {type: string}
        - {type: 'null'}
        description: The base name of the file to take when a URL serves a zip or tar archive.
      sha256:
        anyOf:
        - {type: string, pattern: '^[0-9a-f]{64}$'}
        - {type: 'null'}
        description: The hash of the cached file, so of the member and not of its archive.
      strict: {type: boolean, default: true, description: 'With `false`, another hash is logged and accepted.'}
      size:
        anyOf:
        - {type: integer}
        - {type: 'null'}
        description: The file's bytes, for Git LFS.
      advice: {type: string, description: A sentence added to the message when every URL fails.}
      bundled: {type: string, description: 'In place of a download, a file in the workflow''s `resources/`.'}
    title: Source
    additionalProperties: false
    anyOf:
    - required: [file]
    - required: [bundled]
  Table:
    type: object
    properties:
      source: {type: string, description: 'A reference to a file, a sheet of a workbook or a folder.'}
      kind: {type: string, description: 'One of the [kinds of table](input-files.md). It is needed unless the table''s name
          or format says it.'}
      orientation:
        enum: [auto, genes_in_rows, samples_in_rows]
        type: string
        default: auto
        description: How the file is laid out.
      scale:
        enum: [auto, counts, linear, log, zscore, none]
        type: string
        default: auto
        description: The values' scale.
      ids:
        enum: [auto, symbol, entrez, ensembl, as_is]
        type: string
        default: auto
        description: How genes are named.
      columns:
        anyOf:
        - {type: string}
        - type: array
          items: {type: string}
        description: 'The columns to use: a list, a reference to one, or a glob with `*` or `?`, whose fixed prefix and suffix
          are cut from gene names.'
      genes: {type: string, description: 'A reference to the genes to keep: a list, or another cohort''s table.'}
      probes: {type: string, description: A reference to the platform's table from probes to genes.}
    required: [source]
    title: Table
    additionalProperties: false
  Survival:
    type: object
    properties:
      time: {type: string, description: The column of follow-up times.}
      event: {type: string, description: The column that says whether the event happened.}
    required: [time, event]
    title: Survival
    additionalProperties: false
  Evidence:
    type: object
    properties:
      uniprot: {type: string, description: A disease to search UniProt's citations for. This sends the top genes' names.}
      genes: {type: string, description: A reference to a list of genes.}
      library: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', description: A source of gene sets.}
      term: {type: string, description: One set of that library.}
    title: Evidence
    additionalProperties: false
    anyOf:
    - required: [library, term]
    - required: [genes]
    - required: [uniprot]
  Cohort:
    type: object
    properties:
      samples:
        type: array
        items: {type: string}
        minItems: 1
        description: References to sample sheets, which are joined on their ids.
      tables:
        type: object
        patternProperties:
          ^[A-Za-z0-9][A-Za-z0-9_-]*$: {$ref: '#/$defs/Table'}
        propertyNames: {maxLength: 80}
        description: The measurements. See [input files](input-files.md).
        additionalProperties: false
      id_column: {type: string, description: 'The sheets'' column of sample ids, if the guess is wrong.'}
      barcodes:
        enum: [auto, tcga, none]
        type: string
        default: auto
        description: Whether ids are read as TCGA barcodes.
      survival:
        anyOf:
        - {$ref: '#/$defs/Survival'}
        - {type: 'null'}
        description: Columns for the report's curves.
      evidence:
        anyOf:
        - {$ref: '#/$defs/Evidence'}
        - {type: 'null'}
        description: The genes that count as known for the disease. The first that is set of `uniprot`, `genes` and `library`
          applies.
    required: [samples, tables]
    title: Cohort
    additionalProperties: false
  Task:
    type: object
    properties:
      cohort: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', description: The cohort.}
      label: {type: string, description: The sheet's column to predict. Spellings that differ only by case are one class;
          there may be 2 to 100.}
      tables:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        minItems: 1
        uniqueItems: true
        maxItems: 6
        description: Up to six; without it, all of the cohort's. The first sets the patients and, unless a model names its
          `table`, the genes of networks and complexes.
      keep:
        type: array
        items:
          anyOf:
          - {type: string}
          - {type: number}
        default: []
        description: The classes to keep, if not all.
      drop:
        type: array
        items:
          anyOf:
          - {type: string}
          - {type: number}
        default: []
        description: The classes to leave out.
      merge:
        anyOf:
        - type: object
          additionalProperties:
            type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
        - {type: 'null'}
        description: 'Classes to join, as `{new: [old, ...]}`.'
      event_by:
        anyOf:
        - {$ref: '#/$defs/EventBy'}
        - {type: 'null'}
        description: Turns an event column into `event` and `event-free` by a time. Patients censored earlier are left out.
      where:
        type: object
        additionalProperties:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
        description: 'The samples to keep, as `{COLUMN: VALUE}` or `{COLUMN: [VALUE, ...]}`. Every column must match.'
      folds:
        anyOf:
        - {type: string}
        - {type: 'null'}
        description: A column with [your own folds](own-data.md#your-own-folds), or with train and test. `splits` then gives
          only their number; without that, they are counted each time that the study is planned.
      group:
        anyOf:
        - {type: string}
        - {type: 'null'}
        description: A column whose samples stay in one fold.
      exclude_genes:
        anyOf:
        - {type: string}
        - type: array
          items: {type: string}
        default: []
        description: A list, or a reference to one, of genes or features that no model sees. Complexes are found before they
          are removed. A table always loses the columns that the task and the cohort's `survival` name.
      trusted_features:
        type: array
        items: {type: string}
        default: []
        description: Features that stay although they all but repeat the label, because they were measured apart from it.
      splits: {$ref: '#/$defs/Splits', description: How patients are held out.}
      metric: {type: string, default: balanced_accuracy, description: 'The [metric](scores.md#metrics) that ranks the models.
          It also sets [how they weigh classes](models.md#protocol).'}
      models:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        minItems: 1
        default: [ensemble, x2graph, gincco_dpclus, logistic, xgboost]
        description: The models to train. A fusion brings its members.
        uniqueItems: true
      more_models:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        default: []
        description: Models to train besides those.
        uniqueItems: true
      explain:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        default: [ensemble, x2graph, gincco_dpclus, xgboost]
        description: Those of them to explain.
        uniqueItems: true
      nulls:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        default: [gincco_dpclus]
        description: Those of them to compare with null priors.
        uniqueItems: true
      random_controls: {type: integer, maximum: 10000, minimum: 0, default: 0, description: 'How many each of RC MLP-R and
          RC MLP-M to train, matched to the first GINCCo model under `nulls`. Each pair is a job per fold.'}
      trials: {type: integer, maximum: 10000, minimum: 0, description: In place of the top level's.}
      final_model: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', default: ensemble, description: The
          model saved for `oncoprior predict`.}
    title: Task
    additionalProperties: false
    anyOf:
    - required: [cohort, label]
  TaskDefaults:
    type: object
    properties:
      cohort: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', description: The cohort.}
      label: {type: string, description: The sheet's column to predict. Spellings that differ only by case are one class;
          there may be 2 to 100.}
      tables:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        minItems: 1
        uniqueItems: true
        maxItems: 6
        description: Up to six; without it, all of the cohort's. The first sets the patients and, unless a model names its
          `table`, the genes of networks and complexes.
      keep:
        type: array
        items:
          anyOf:
          - {type: string}
          - {type: number}
        default: []
        description: The classes to keep, if not all.
      drop:
        type: array
        items:
          anyOf:
          - {type: string}
          - {type: number}
        default: []
        description: The classes to leave out.
      merge:
        anyOf:
        - type: object
          additionalProperties:
            type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
        - {type: 'null'}
        description: 'Classes to join, as `{new: [old, ...]}`.'
      event_by:
        anyOf:
        - {$ref: '#/$defs/EventBy'}
        - {type: 'null'}
        description: Turns an event column into `event` and `event-free` by a time. Patients censored earlier are left out.
      where:
        type: object
        additionalProperties:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
        description: 'The samples to keep, as `{COLUMN: VALUE}` or `{COLUMN: [VALUE, ...]}`. Every column must match.'
      folds:
        anyOf:
        - {type: string}
        - {type: 'null'}
        description: A column with [your own folds](own-data.md#your-own-folds), or with train and test. `splits` then gives
          only their number; without that, they are counted each time that the study is planned.
      group:
        anyOf:
        - {type: string}
        - {type: 'null'}
        description: A column whose samples stay in one fold.
      exclude_genes:
        anyOf:
        - {type: string}
        - type: array
          items: {type: string}
        default: []
        description: A list, or a reference to one, of genes or features that no model sees. Complexes are found before they
          are removed. A table always loses the columns that the task and the cohort's `survival` name.
      trusted_features:
        type: array
        items: {type: string}
        default: []
        description: Features that stay although they all but repeat the label, because they were measured apart from it.
      splits: {$ref: '#/$defs/Splits', description: How patients are held out.}
      metric: {type: string, default: balanced_accuracy, description: 'The [metric](scores.md#metrics) that ranks the models.
          It also sets [how they weigh classes](models.md#protocol).'}
      models:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        minItems: 1
        default: [ensemble, x2graph, gincco_dpclus, logistic, xgboost]
        description: The models to train. A fusion brings its members.
        uniqueItems: true
      more_models:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        default: []
        description: Models to train besides those.
        uniqueItems: true
      explain:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        default: [ensemble, x2graph, gincco_dpclus, xgboost]
        description: Those of them to explain.
        uniqueItems: true
      nulls:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        default: [gincco_dpclus]
        description: Those of them to compare with null priors.
        uniqueItems: true
      random_controls: {type: integer, maximum: 10000, minimum: 0, default: 0, description: 'How many each of RC MLP-R and
          RC MLP-M to train, matched to the first GINCCo model under `nulls`. Each pair is a job per fold.'}
      trials: {type: integer, maximum: 10000, minimum: 0, description: In place of the top level's.}
      final_model: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', default: ensemble, description: The
          model saved for `oncoprior predict`.}
    title: TaskDefaults
    additionalProperties: false
  Network:
    type: object
    properties:
      sources:
        type: array
        items: {type: string}
        minItems: 1
        description: References to its files.
      format:
        enum: [auto, edges, gmt, memberships, string, biogrid, reactome, monarch]
        type: string
        default: auto
        description: Their layout.
      min_score:
        anyOf:
        - {type: number}
        - {type: 'null'}
        description: On the file's own scale; STRING's is 0 to 1,000. Without it all edges are kept, as GINCCo does.
      directed: {type: boolean, default: false, description: Whether an edge list's edges point from the first column to the
          second.}
      genes: {type: boolean, default: true, description: '`false` for a network of other features.'}
    required: [sources]
    title: Network
    additionalProperties: false
  Complexes:
    type: object
    properties:
      network: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', description: The network to cluster.}
      method:
        enum: [dpclus, mcode, ipca, coach]
        type: string
        description: How to cluster it.
      settings:
        type: object
        additionalProperties: true
        default: {}
        description: The [method's settings](complexes.md).
      source: {type: string, description: 'In place of those, a reference to ready-made sets.'}
    title: Complexes
    additionalProperties: false
    anyOf:
    - required: [network, method]
    - required: [source]
  Model:
    type: object
    properties:
      type: {type: string, description: 'One of the [model types](models.md), or one that a package registers.'}
      estimator: {type: string, description: 'For `type: sklearn`, the estimator''s class, as `package.module.Class`.'}
      table: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', description: 'The one of its task''s tables
          that the model reads, and on whose genes its prior is built. Without it, X2Graph and GraphReg read the first, and
          other models read all.'}
      network:
        anyOf:
        - {type: string}
        - type: array
          items: {type: string}
          minItems: 1
        description: The prior of X2Graph or GraphReg. A list gives X2Graph's early fusion.
      complexes: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', description: The prior of GINCCo.}
      members:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        minItems: 1
        uniqueItems: true
        description: The models of a fusion.
      settings:
        type: object
        additionalProperties: true
        default: {}
        description: The model's own settings.
      by_kind:
        type: object
        additionalProperties: {type: object, additionalProperties: true}
        default: {}
        description: Further settings, by the kind of the model's first table.
      trials: {type: integer, maximum: 10000, minimum: 0, description: In place of the task's.}
    required: [type]
    title: Model
    additionalProperties: false
  Enrichment:
    type: object
    properties:
      libraries:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        default: [disgenet, hallmark]
        description: Names of sources that hold gene sets.
        uniqueItems: true
      enrichr:
        type: array
        items: {type: string}
        default: []
        description: Names of libraries to ask the live Enrichr service for.
      top_genes: {type: integer, maximum: 2000, minimum: 1, default: 100, description: How many of a model's top-ranked genes
          are tested.}
      shuffles: {type: integer, maximum: 10000, minimum: 99, default: 999, description: 'How often the labels are shuffled,
          to find the genes that follow them.'}
    title: Enrichment
    additionalProperties: false
  Verdict:
    type: object
    properties:
      nulls: {type: integer, maximum: 10000, minimum: 19, default: 19, description: How many null priors a real one is compared
          with.}
      metric: {type: string, default: macro_auc, description: 'The [metric](scores.md#metrics) that they are compared by.'}
      x2graph:
        type: object
        additionalProperties: true
        default: {epochs: 15, learning_rate: 0.02, views: 1}
        description: The smaller settings that X2Graph's real and null graphs share.
    title: Verdict
    additionalProperties: false
  External:
    type: object
    properties:
      train: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', description: The task to train on.}
      test: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$', description: The task to test on.}
      models:
        type: array
        items: {type: string, maxLength: 80, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]*$'}
        minItems: 1
        description: The models to carry over.
        uniqueItems: true
    required: [train, test, models]
    title: External
    additionalProperties: false
