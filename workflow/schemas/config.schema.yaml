$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  A study. The settings of each method, task and reader are in the three schemas beside this one.
  Every default is the paper's setting or, where the paper is silent, the choice in docs/methods.md.
$defs:
  name: &name {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$"}
  names: &names {type: array, items: *name, uniqueItems: true}
type: object
additionalProperties: false
required: [study, sources, corpus, embeddings, datasets]
properties:
  study:
    description: Results go to results/<study>/. The name "reference" is taken by the committed run.
    allOf: [*name, {not: {const: reference}}]
  notes: &notes
    description: >-
      How the data departs from the paper's, by what it concerns: `study`, `corpus`, or a task, dataset or embedding.
      Printed under every table, with the settings that differ.
    type: object
    additionalProperties: {type: string}
    default: {}
  seeds: &seeds {type: array, items: {type: integer, minimum: 0}, minItems: 1, uniqueItems: true, default: [1]}
  skip: &skip {<<: *names, default: [], description: Embeddings and datasets whose cells are not run.}
  only: &only {<<: *names, minItems: 1, description: The datasets to keep. The others leave the study and its tables.}
  device: {type: string, pattern: "^(auto|cpu|cuda(:[0-9]+)?)$", default: auto}
  cuda_graphs: {type: boolean, default: true, description: "On a GPU, record each shape of training step and replay it."}
  deterministic:
    description: Embeddings train on one thread, and a GPU uses its deterministic kernels and no graphs.
    type: boolean
    default: false
  checkpoint_seconds: {type: number, minimum: 0, default: 300, description: Between a training job's checkpoints.}
  partial: {type: boolean, default: false, description: "Build the tables from the cells that are there, and mark the gaps."}
  resources:
    description: >-
      What a scheduler is asked for on the first attempt, by `default`, `short`, `extract`, `dataset`, `summary`,
      or the name of a method or task.
    type: object
    default: {}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        mem_mb: {type: integer, minimum: 1}
        runtime: {type: integer, minimum: 1, description: Minutes.}
  threads:
    description: Per job.
    type: object
    additionalProperties: false
    default: {}
    properties:
      extract: {type: integer, minimum: 1, default: 1}
      embedding: {type: integer, minimum: 1, default: 1}
      cell: {type: integer, minimum: 1, default: 1}
  sources:
    type: object
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      oneOf: [required: [git], required: [url], required: [path], required: [generated]]
      dependentRequired: {git: [commit], commit: [git], paths: [git], sha256: [url], sha1: [url]}
      properties:
        git: {type: string, pattern: "^[^-]"}
        commit: {type: string, pattern: "^[0-9a-f]{40}$"}
        paths: {type: array, items: {type: string}, minItems: 1, description: Sparse-checkout patterns. All files if left out.}
        url: {type: string, pattern: "^https?://", description: One file.}
        sha256: {type: string, pattern: "^[0-9a-fA-F]{64}$"}
        sha1: {type: string, pattern: "^[0-9a-fA-F]{40}$"}
        unpack: {type: boolean, description: "Replace each zip, tar or 7z archive of the download by its files."}
        path: {type: string, description: A folder or file on this machine.}
        generated: {type: integer, description: The seed of the sample's generator.}
  corpus:
    type: object
    additionalProperties: false
    required: [projects]
    properties:
      projects: {type: array, items: {type: string}, minItems: 1, uniqueItems: true}
      max_length: {type: integer, minimum: 0, default: 8, description: Edges in a path. 0 lifts a limit.}
      max_width: {type: integer, minimum: 0, default: 2}
      max_contexts: {type: integer, minimum: 0, default: 200, description: Paths drawn from a method.}
      seed: {type: integer, minimum: 0, default: 1}
  embeddings: &embeddings
    description: The columns, in order. Other keys of an entry are its method's settings.
    type: object
    propertyNames: {allOf: [*name, {not: {pattern: "^control_"}}]}
    additionalProperties:
      type: object
      required: [method]
      properties:
        method: {type: string}
        title: {type: string}
        tables: {type: array, items: {type: integer, enum: [3, 4]}, default: [3], description: The tables that show this column.}
        compare: {type: boolean, description: Build its comparison with the built-in columns. True for `file`.}
        tasks: {<<: *names, description: The tasks on which it runs. All if left out.}
        corpus: {type: string, description: "Under `naming`, which of its `corpora` to train on. The study's own if left out."}
  tasks: {type: object, additionalProperties: {type: object}, default: {}}
  datasets: &datasets
    description: The rows, in order. Other keys of an entry are its reader's options.
    type: object
    propertyNames: *name
    additionalProperties:
      type: object
      required: [reader]
      properties:
        reader: {type: string}
        title: {type: string}
  variants:
    description: Extra rows. Each runs a task's datasets again with other settings.
    type: object
    propertyNames: *name
    default: {}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [task]
      properties:
        task: {type: string}
        embeddings: {<<: *names, description: All if left out.}
        settings: {type: object, default: {}, description: Of the task.}
        options: {type: object, default: {}, description: Of the reader.}
  controls:
    description: For each baseline, the tasks on which it runs.
    type: object
    additionalProperties: false
    default: {}
    properties:
      trivial:
        type: array
        items: {enum: &tasks [comments, authorship, clones, classification, logging, defects]}
        default: *tasks
      tfidf: {type: array, items: {enum: *tasks}, default: *tasks}
      ids: {type: array, items: {enum: [clones]}, default: [clones]}
      empty_blocks: {type: array, items: {enum: [logging]}, default: [logging]}
      metrics: {type: array, items: {enum: [defects]}, default: [defects]}
  resamples: {type: integer, minimum: 100, default: 2000, description: "Of the test set, for each interval."}
  probes:
    description: The tokens whose nearest neighbours the report shows.
    type: array
    items: {type: string}
    uniqueItems: true
    default: [size, List, Exception, close]
  naming:
    description: The second paper, which the target `naming` builds.
    type: object
    additionalProperties: false
    required: [embeddings, datasets]
    properties:
      notes: *notes
      seeds: *seeds
      skip: *skip
      only: *only
      embeddings: *embeddings
      datasets: *datasets
      settings: {type: object, default: {}, description: Of the task.}
      corpus_size: {type: integer, minimum: 1, default: 100000000, description: "All corpora are cut to this, or to the smallest."}
      corpora:
        type: object
        propertyNames: *name
        default: {}
        additionalProperties:
          type: object
          additionalProperties: false
          required: [language, projects]
          properties:
            language: {enum: [c, java, python, text]}
            projects: {type: array, items: {type: string}, minItems: 1, description: "For `text`: text or Parquet files."}
            fill: {type: array, items: {type: string}, default: [], description: Read in order if `projects` are too small.}
            without: {type: array, items: {type: string, minLength: 1}, default: [], description: Words of paths to leave out.}
