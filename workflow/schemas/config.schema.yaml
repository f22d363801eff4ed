$schema: https://json-schema.org/draft/2020-12/schema
description: A study's configuration, after it is merged over the defaults.
type: object
additionalProperties: false
properties:
  study: {$ref: "#/$defs/name"}
  seed: {type: integer, minimum: 0, maximum: 2147483647}
  preset: {enum: [null, paper, ablation]}
  run: {$ref: "#/$defs/names", minItems: 1}
  run_external: {$ref: "#/$defs/names"}
  data_dir: {type: string}
  download_cache: {type: string}
  simulated: {type: boolean}
  gpu: {type: boolean}
  jobs_per_gpu: {type: integer, minimum: 1}
  forks: {type: boolean}
  data_note: {type: [string, "null"]}
  gene_names: {type: [string, "null"]}
  known_complexes: {type: [string, "null"]}
  sources:
    $ref: "#/$defs/named"
    additionalProperties:
      type: [string, object]
      additionalProperties: false
      anyOf: [{required: [file]}, {required: [bundled]}]
      properties:
        urls: {$ref: "#/$defs/strings"}
        file: {type: string, pattern: "^\\w[\\w.+-]*$"}
        member: {type: [string, "null"]}
        release: {type: string}
        sha256: {type: [string, "null"], pattern: "^[0-9a-f]{64}$"}
        size: {type: [integer, "null"]}
        strict: {type: boolean}
        advice: {type: string}
        bundled: {type: string}
  cohorts:
    $ref: "#/$defs/named"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [samples, tables]
      properties:
        samples: {$ref: "#/$defs/strings", minItems: 1}
        id_column: {type: string}
        barcodes: {enum: [auto, tcga, none]}
        tables:
          $ref: "#/$defs/named"
          additionalProperties:
            type: object
            additionalProperties: false
            required: [source]
            properties:
              source: {type: string}
              kind: {$ref: "#/$defs/kind"}
              orientation: {enum: [auto, genes_in_rows, samples_in_rows]}
              scale: {enum: [auto, counts, linear, log, zscore, none]}
              ids: {enum: [auto, symbol, entrez, ensembl, as_is]}
              columns: {type: [string, array], items: {type: string}}
        survival:
          type: [object, "null"]
          additionalProperties: false
          required: [time, event]
          properties: {time: {type: string}, event: {type: string}}
        evidence:
          type: [object, "null"]
          additionalProperties: false
          anyOf: [{required: [library, term]}, {required: [genes]}, {required: [uniprot]}]
          properties:
            library: {$ref: "#/$defs/name"}
            term: {type: string}
            genes: {type: string}
            uniprot: {type: string}
  networks:
    $ref: "#/$defs/named"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [sources]
      properties:
        sources: {$ref: "#/$defs/strings", minItems: 1}
        format: {enum: [auto, edges, gmt, memberships, string, biogrid, reactome, monarch]}
        min_score: {type: [number, "null"]}
        directed: {type: boolean}
        genes: {type: boolean}
  complexes:
    $ref: "#/$defs/named"
    additionalProperties:
      type: object
      additionalProperties: false
      anyOf: [{required: [network, method]}, {required: [source]}]
      properties:
        network: {$ref: "#/$defs/name"}
        method: {enum: [dpclus, mcode, ipca, coach]}
        settings: {type: object}
        source: {type: string}
  enrichment:
    type: object
    additionalProperties: false
    properties:
      libraries: {$ref: "#/$defs/names"}
      enrichr: {$ref: "#/$defs/strings"}
      top_genes: {type: integer, minimum: 1, maximum: 2000}
      shuffles: {type: integer, minimum: 0, maximum: 10000}
  models:
    $ref: "#/$defs/named"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [type]
      properties:
        type: {type: string}
        network: {type: [string, array], items: {type: string}, minItems: 1}
        complexes: {$ref: "#/$defs/name"}
        members: {$ref: "#/$defs/names", minItems: 1}
        settings: {type: object}
        trials: {$ref: "#/properties/trials"}
        by_kind: {type: object, propertyNames: {$ref: "#/$defs/kind"}, additionalProperties: {type: object}}
  settings: {type: object, additionalProperties: {type: object}}
  trials: {type: integer, minimum: 0, maximum: 10000}
  verdict:
    type: object
    additionalProperties: false
    properties:
      nulls: {type: integer, minimum: 19, maximum: 10000}
      metric: {$ref: "#/$defs/metric"}
      x2graph: {type: object}
  task_defaults: {$ref: "#/$defs/task"}
  tasks:
    $ref: "#/$defs/named"
    additionalProperties: {$ref: "#/$defs/task", required: [cohort, label]}
  external:
    $ref: "#/$defs/named"
    additionalProperties:
      type: object
      additionalProperties: false
      required: [train, test, models]
      properties:
        train: {$ref: "#/$defs/name"}
        test: {$ref: "#/$defs/name"}
        models: {$ref: "#/$defs/names", minItems: 1}

$defs:
  # Names become folders.
  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$", maxLength: 80}
  names: {type: array, items: {$ref: "#/$defs/name"}, uniqueItems: true}
  named: {type: object, propertyNames: {$ref: "#/$defs/name"}}
  strings: {type: array, items: {type: string}}
  classes: {type: array, items: {type: [string, number]}}
  kind: {enum: [expression, copy_number, features]}
  metric: {enum: [accuracy, balanced_accuracy, macro_auc, weighted_auc, macro_f1, weighted_f1, kappa]}
  task:
    type: object
    additionalProperties: false
    properties:
      cohort: {$ref: "#/$defs/name"}
      tables: {$ref: "#/$defs/names", minItems: 1, maxItems: 6}
      label: {type: string}
      keep: {$ref: "#/$defs/classes"}
      drop: {$ref: "#/$defs/classes"}
      merge: {type: [object, "null"], additionalProperties: {$ref: "#/$defs/classes"}}
      event_by:
        type: [object, "null"]
        additionalProperties: false
        required: [time, limit]
        properties: {time: {type: string}, limit: {type: number, exclusiveMinimum: 0}}
      group: {type: [string, "null"]}
      exclude_genes: {type: [string, array], items: {type: string}}
      splits:
        type: object
        additionalProperties: false
        properties:
          scheme: {enum: [kfold, repeats]}
          folds: {type: integer, minimum: 2, maximum: 100}
      metric: {$ref: "#/$defs/metric"}
      models: {$ref: "#/$defs/names", minItems: 1}
      more_models: {$ref: "#/$defs/names"}
      explain: {$ref: "#/$defs/names"}
      nulls: {$ref: "#/$defs/names"}
      trials: {$ref: "#/properties/trials"}
      random_controls: {type: integer, minimum: 0, maximum: 10000}
      final_model: {$ref: "#/$defs/name"}
