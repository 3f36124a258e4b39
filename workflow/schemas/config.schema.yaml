# `make settings` generates this file from the classes that declare the settings.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Corpus:
    additionalProperties: false
    description: The Java that embeddings train on.
    properties:
      projects:
        default: []
        description: Each is a source or a path. Calls are resolved only within a project.
        items:
          type: string
        title: Projects
        type: array
        uniqueItems: true
      encoding:
        default: utf-8
        description: Of the projects' files, by Python's name for it, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
      max_length:
        default: 8
        description: The most edges in a path. 0 lifts the limit.
        minimum: 0
        title: Max Length
        type: integer
      max_width:
        default: 2
        description: How many siblings apart a path's two branches may be. 0 lifts the limit.
        minimum: 0
        title: Max Width
        type: integer
      max_contexts:
        default: 200
        description: The most paths drawn from a method. 0 lifts the limit.
        minimum: 0
        title: Max Contexts
        type: integer
      seed:
        default: 1
        description: The seed of that draw.
        minimum: 0
        title: Seed
        type: integer
    title: Corpus
    type: object
  DatasetEntry:
    additionalProperties: true
    description: A row of the tables. Its other keys are its reader's options.
    properties:
      reader:
        description: A built-in reader, an entry point or `module:Class`.
        title: Reader
        type: string
      title:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: Its heading in tables. The default is its name.
        title: Title
      metric:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A built-in metric, an entry point or `module:Class`. The default is its task's.
        title: Metric
    required:
    - reader
    title: DatasetEntry
    type: object
  EmbeddingEntry:
    additionalProperties: true
    description: A column of the tables. Its other keys are its method's settings.
    properties:
      method:
        description: A built-in method, an entry point or `module:Class`.
        title: Method
        type: string
      title:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: Its heading in tables. The default is its name.
        title: Title
      tables:
        default:
        - 3
        description: The tables that show it. With `[]` it is shown among the controls.
        items:
          maximum: 4
          minimum: 3
          type: integer
        title: Tables
        type: array
      compare:
        anyOf:
        - type: boolean
        - const: tuned
          type: string
        - type: 'null'
        default: null
        description: 'Build a table of its scores beside the built-in columns'' or, with `tuned`, of its verdicts. The default
          is true

          for the method `file`.'
        title: Compare
      tasks:
        anyOf:
        - items:
            type: string
          type: array
          uniqueItems: true
        - type: 'null'
        default: null
        description: The tasks on which it runs. The default is all.
        title: Tasks
      protocols:
        anyOf:
        - items:
            type: string
          type: array
          uniqueItems: true
        - type: 'null'
        default: null
        description: The protocols under which it runs, such as `original` and `tuned`. The default is all.
        title: Protocols
      corpus:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: Which of `corpora` it trains on. The default is `corpus`.
        title: Corpus
    required:
    - method
    title: EmbeddingEntry
    type: object
  NamedCorpus:
    additionalProperties: false
    description: Text in one language that a column may train on, as subtokens.
    properties:
      language:
        description: '`text` is read as lower-cased words.'
        enum:
        - java
        - c
        - cpp
        - python
        - text
        title: Language
        type: string
      projects:
        description: Sources or paths. For `text`, they are text or Parquet files.
        items:
          type: string
        minItems: 1
        title: Projects
        type: array
      fill:
        default: []
        description: Sources to read, in order, if the projects are too small.
        items:
          type: string
        title: Fill
        type: array
      without:
        default: []
        description: Files whose path holds one of these words are left out.
        items:
          minLength: 1
          type: string
        title: Without
        type: array
      encoding:
        default: utf-8
        description: Of the sources' files, by Python's name for it, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
    required:
    - language
    - projects
    title: NamedCorpus
    type: object
  NamingBlock:
    additionalProperties: false
    description: 'Short for a second study, `<study>/naming`, with `paper: naming` and the first one''s sources and machine.'
    properties:
      embeddings:
        description: The columns, in order.
        patternProperties:
          ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
            $ref: '#/$defs/EmbeddingEntry'
        title: Embeddings
        type: object
      datasets:
        description: The rows, in order.
        patternProperties:
          ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
            $ref: '#/$defs/DatasetEntry'
        title: Datasets
        type: object
      seeds:
        default:
        - 1
        description: A cell has a run for each. Embeddings are trained once, with their own `seed`.
        items:
          minimum: 0
          type: integer
        minItems: 1
        title: Seeds
        type: array
        uniqueItems: true
      skip:
        default: []
        description: Embeddings and datasets whose cells read "not run".
        items:
          type: string
        title: Skip
        type: array
        uniqueItems: true
      only:
        anyOf:
        - items:
            type: string
          minItems: 1
          type: array
          uniqueItems: true
        - type: 'null'
        default: null
        description: The datasets to keep. The others leave the study and its tables.
        title: Only
      notes:
        additionalProperties:
          type: string
        default: {}
        description: Sentences printed under each table, keyed by `study`, `corpus`, or a task, dataset or embedding.
        title: Notes
        type: object
      protocols:
        default: {}
        description: The settings of `tuned`, and any more protocols to run. In `scores.csv`, an entry's name is the `variant`.
        patternProperties:
          ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
            $ref: '#/$defs/ProtocolEntry'
        title: Protocols
        type: object
      corpora:
        default: {}
        description: Corpora that a column may name as its `corpus`.
        patternProperties:
          ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
            $ref: '#/$defs/NamedCorpus'
        title: Corpora
        type: object
      corpus_size:
        default: 100000000
        description: All of `corpora` that are in use are cut to this many tokens, or to the smallest of them.
        minimum: 1
        title: Corpus Size
        type: integer
      settings:
        additionalProperties: true
        default: {}
        description: The settings of the task `naming`.
        title: Settings
        type: object
    required:
    - embeddings
    - datasets
    title: NamingBlock
    type: object
  ProtocolEntry:
    additionalProperties: true
    description: A way to evaluate each embedding on each dataset. Its other keys are the protocol's settings.
    properties:
      protocol:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A built-in protocol, an entry point or `module:Class`. The default is the entry's name.
        title: Protocol
      seeds:
        anyOf:
        - items:
            minimum: 0
            type: integer
          minItems: 1
          type: array
          uniqueItems: true
        - type: 'null'
        default: null
        description: The default is the study's, or 1 to 5 for `tuned`.
        title: Seeds
      only:
        anyOf:
        - items:
            type: string
          minItems: 1
          type: array
          uniqueItems: true
        - type: 'null'
        default: null
        description: The datasets on which it runs. The default is all.
        title: Only
      skip:
        default: []
        description: The embeddings that it leaves out.
        items:
          type: string
        title: Skip
        type: array
        uniqueItems: true
      task_settings:
        additionalProperties:
          additionalProperties: true
          type: object
        default: {}
        description: 'By task, changes to its settings that hold only under this protocol, such as `{clones: {epochs: 15}}`.'
        title: Task Settings
        type: object
    title: ProtocolEntry
    type: object
  Resources:
    additionalProperties: false
    description: What a scheduler is asked for on a job's first attempt or, under `ceiling`, the most on any attempt.
    properties:
      mem_mb:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Memory, in megabytes.
        title: Mem Mb
      runtime:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Time, in minutes.
        title: Runtime
    title: Resources
    type: object
  SourceConfig:
    additionalProperties: false
    description: Files that a study reads. Give exactly one of `git`, `url`, `path` and `generated`.
    properties:
      git:
        anyOf:
        - pattern: ^[^-]
          type: string
        - type: 'null'
        default: null
        description: The address of a git repository.
        title: Git
      commit:
        anyOf:
        - pattern: ^[0-9a-f]{40}$
          type: string
        - type: 'null'
        default: null
        description: With `git`, the full hash of the commit to download.
        title: Commit
      paths:
        anyOf:
        - items:
            type: string
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: With `git`, sparse-checkout patterns for the files to download. All files if left out.
        title: Paths
      url:
        anyOf:
        - pattern: ^https?://
          type: string
        - type: 'null'
        default: null
        description: The address of one file.
        title: Url
      sha256:
        anyOf:
        - pattern: ^[0-9a-fA-F]{64}$
          type: string
        - type: 'null'
        default: null
        description: With `url`, the SHA-256 checksum that the file must have.
        title: Sha256
      sha1:
        anyOf:
        - pattern: ^[0-9a-fA-F]{40}$
          type: string
        - type: 'null'
        default: null
        description: With `url`, the SHA-1 checksum that the file must have.
        title: Sha1
      unpack:
        default: false
        description: Replace each zip, tar or 7z archive of the download by its files.
        title: Unpack
        type: boolean
      path:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A folder or file on this machine.
        title: Path
      generated:
        anyOf:
        - type: integer
        - type: 'null'
        default: null
        description: The seed of the sample's generator.
        title: Generated
    title: SourceConfig
    type: object
  Threads:
    additionalProperties: false
    description: The threads of each job.
    properties:
      extract:
        default: 1
        description: Of a project's extraction.
        minimum: 1
        title: Extract
        type: integer
      embedding:
        default: 1
        description: Of an embedding's training.
        minimum: 1
        title: Embedding
        type: integer
      cell:
        default: 1
        description: Of a run.
        minimum: 1
        title: Cell
        type: integer
    title: Threads
    type: object
  Variant:
    additionalProperties: false
    description: Extra rows, which run a task's datasets again with other settings.
    properties:
      task:
        description: The task whose datasets run again.
        title: Task
        type: string
      embeddings:
        anyOf:
        - items:
            type: string
          type: array
          uniqueItems: true
        - type: 'null'
        default: null
        description: The columns that run. The default is all.
        title: Embeddings
      settings:
        additionalProperties: true
        default: {}
        description: Changes to the task's settings.
        title: Settings
        type: object
      options:
        additionalProperties: true
        default: {}
        description: Changes to the readers' options.
        title: Options
        type: object
      tuned:
        default: false
        description: Whether it also runs under `tuned`, as `tuned-<name>`. Such runs are for Table 5, and give no verdicts.
        title: Tuned
        type: boolean
    required:
    - task
    title: Variant
    type: object
additionalProperties: false
description: A study. Every default is the paper's setting or, where the paper is silent, the choice in docs/methods.md.
properties:
  embeddings:
    description: The columns, in order.
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
        $ref: '#/$defs/EmbeddingEntry'
    title: Embeddings
    type: object
  datasets:
    description: The rows, in order.
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
        $ref: '#/$defs/DatasetEntry'
    title: Datasets
    type: object
  seeds:
    default:
    - 1
    description: A cell has a run for each. Embeddings are trained once, with their own `seed`.
    items:
      minimum: 0
      type: integer
    minItems: 1
    title: Seeds
    type: array
    uniqueItems: true
  skip:
    default: []
    description: Embeddings and datasets whose cells read "not run".
    items:
      type: string
    title: Skip
    type: array
    uniqueItems: true
  only:
    anyOf:
    - items:
        type: string
      minItems: 1
      type: array
      uniqueItems: true
    - type: 'null'
    default: null
    description: The datasets to keep. The others leave the study and its tables.
    title: Only
  notes:
    additionalProperties:
      type: string
    default: {}
    description: Sentences printed under each table, keyed by `study`, `corpus`, or a task, dataset or embedding.
    title: Notes
    type: object
  protocols:
    default: {}
    description: The settings of `tuned`, and any more protocols to run. In `scores.csv`, an entry's name is the `variant`.
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
        $ref: '#/$defs/ProtocolEntry'
    title: Protocols
    type: object
  corpora:
    default: {}
    description: Corpora that a column may name as its `corpus`.
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
        $ref: '#/$defs/NamedCorpus'
    title: Corpora
    type: object
  corpus_size:
    default: 100000000
    description: All of `corpora` that are in use are cut to this many tokens, or to the smallest of them.
    minimum: 1
    title: Corpus Size
    type: integer
  study:
    description: Its name. Its results go to `results/<study>/`.
    pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]*$
    title: Study
    type: string
  paper:
    default: ding2022
    description: The paper whose tables and report it builds. `probe` follows none, and runs under `frozen` alone.
    enum:
    - ding2022
    - naming
    - probe
    title: Paper
    type: string
  sources:
    default: {}
    description: Named downloads and local paths.
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
        $ref: '#/$defs/SourceConfig'
    title: Sources
    type: object
  corpus:
    $ref: '#/$defs/Corpus'
    default:
      projects: []
      encoding: utf-8
      max_length: 8
      max_width: 2
      max_contexts: 200
      seed: 1
    description: The Java that embeddings train on. A study whose columns train on none needs none.
  tasks:
    additionalProperties:
      additionalProperties: true
      type: object
    default: {}
    description: The settings of each task, by its name.
    title: Tasks
    type: object
  verdicts:
    default: false
    description: Build the verdicts by default. Otherwise they wait for the target `verdicts`.
    title: Verdicts
    type: boolean
  variants:
    default: {}
    description: Extra rows with other settings.
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
        $ref: '#/$defs/Variant'
    title: Variants
    type: object
  controls:
    additionalProperties:
      items:
        type: string
      type: array
    default: {}
    description: For each control, the tasks on which it runs. The default is all that it can, and `[]` turns it off.
    title: Controls
    type: object
  resamples:
    default: 2000
    description: The resamples of the test set for each interval.
    minimum: 100
    title: Resamples
    type: integer
  probes:
    default:
    - size
    - List
    - Exception
    - close
    description: The tokens whose nearest neighbours the report shows.
    items:
      type: string
    title: Probes
    type: array
    uniqueItems: true
  device:
    default: auto
    description: '`auto`, `cpu`, `cuda` or `cuda:N`.'
    pattern: ^(auto|cpu|cuda(:[0-9]+)?)$
    title: Device
    type: string
  precision:
    default: auto
    description: 'The number format of the networks'' matrix products. `auto` is bfloat16 if the device of the first job that

      trains has it, and float32 if not. All later jobs in that `results/` folder then use the same.'
    enum:
    - auto
    - bfloat16
    - float32
    title: Precision
    type: string
  threads:
    $ref: '#/$defs/Threads'
    default:
      extract: 1
      embedding: 1
      cell: 1
  deterministic:
    default: false
    description: Embeddings train on one thread, and a GPU uses its deterministic kernels and no graphs.
    title: Deterministic
    type: boolean
  cuda_graphs:
    default: true
    description: On a GPU, record each shape of training step and replay it.
    title: Cuda Graphs
    type: boolean
  resources:
    additionalProperties:
      $ref: '#/$defs/Resources'
    default: {}
    description: For a scheduler, by `default`, `short`, `extract`, `dataset`, `summary`, a method or a task, and a `ceiling`.
    title: Resources
    type: object
  checkpoint_seconds:
    default: 300
    description: The time between a training job's checkpoints.
    minimum: 0
    title: Checkpoint Seconds
    type: number
  partial:
    default: false
    description: Start no run, build the tables from the runs that are there, and name the gaps.
    title: Partial
    type: boolean
  naming:
    anyOf:
    - $ref: '#/$defs/NamingBlock'
    - type: 'null'
    default: null
    description: The second paper, which the target `naming` builds.
required:
- embeddings
- datasets
- study
title: StudyConfig
type: object
