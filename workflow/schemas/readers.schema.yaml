# The registry of dataset readers. Each key of `kinds` names a module of codevecs.datasets.readers.
# A setting with `format: source` names a source, or a path within one: `promise/bug-data/ant/ant-1.5.csv`.
# Any other value is a path on this machine.
shared:
  - &source {type: string, format: source}
  - &seed {type: integer, minimum: 0, default: 1, description: Of the split and of any draw.}
  - &count {type: integer, minimum: 1}
  - &language {enum: [cpp, java], default: cpp}
  - &pairs
    pairs: *source
    seed: *seed
    split_by: {enum: [pair, function], default: pair, description: "`function` keeps each function on one side."}
  - &authors
    seed: *seed
    authors: {type: integer, minimum: 2, default: 250}
    programs: {type: integer, minimum: 2, default: 9, description: Per author. One is for testing.}
    validation: {type: boolean, default: false, description: Hold out one training program per author.}

kinds:
  deepcom:
    task: comments
    required: [folder]
    properties:
      folder: {<<: *source, description: "Holds JSON Lines files with `code` and `nl`."}
      seed: *seed
      duplicates: {enum: [keep, drop], default: keep, description: Of methods whose tokens are the same.}
      split: {enum: [random, files], default: random, description: "`files` keeps train.json, valid.json and test.json apart."}
      held_out: {type: integer, minimum: 0, default: 0, description: "Pairs drawn for validation, and for testing. 0 is all."}
  javadoc:
    task: comments
    required: [project]
    properties:
      project: *source
      seed: *seed
      duplicates: {enum: [keep, drop], default: drop}
  examples:
    description: Your own examples, for any task.
    required: [task, path]
    properties:
      task: {enum: [comments, authorship, clones, classification, logging, defects]}
      path: {<<: *source, description: "A CSV, TSV, JSON Lines or Parquet file, or a folder with a folder per label."}
      columns:
        description: Your name for each column, where it is not the same.
        type: object
        additionalProperties: false
        default: {}
        properties:
          code: &name {type: string}
          other_code: *name
          label: *name
          split: *name
          group: *name
          id: *name
      positive: {type: [string, number, boolean], description: "The label of a clone, a logged method or a buggy file."}
      language: {enum: [java, cpp], default: java}
      seed: *seed
      split_by: {enum: [pair, function], default: function, description: For clones without a split of their own.}
  code_jam:
    task: authorship
    required: [folder]
    properties:
      folder: {<<: *source, description: "Holds <user>_<round>_<submission>_<problem>.java."}
      <<: *authors
  code_jam_tables:
    task: authorship
    required: [folder]
    properties:
      folder: {<<: *source, description: "Holds gcj<year>.csv, with `username`, `task`, `full_path` and `flines`."}
      <<: *authors
  bigclonebench:
    task: clones
    metric: type_weighted_f1
    required: [pairs, functions]
    properties:
      <<: *pairs
      functions: {<<: *source, description: "Holds <id>.java, each a function inside a wrapper class; or a .tsv of id and code."}
      more_functions: {<<: *source, description: A zip of text in which FUNCTION_ID lines separate functions.}
  ojclone:
    task: clones
    required: [pairs]
    oneOf: [required: [folder], required: [programs]]
    dependentRequired: {folder: [blocks]}
    properties:
      <<: *pairs
      programs: {<<: *source, description: "ASTNN's programs.pkl."}
      folder: {<<: *source, description: "Holds a folder for each class, named 1, 2 and so on."}
      blocks: {type: array, items: {type: integer}, minItems: 1, description: The first id of each class.}
  class_folders:
    task: classification
    required: [folder]
    properties:
      folder: {<<: *source, description: Holds a folder of programs for each class.}
      seed: *seed
      language: *language
  logged_methods:
    task: logging
    required: [project]
    properties:
      project: *source
      seed: *seed
      min_lines: {<<: *count, default: 8, description: That hold a token once logging is removed.}
  promise:
    task: defects
    required: [train_labels, train_code, test_labels, test_code]
    properties:
      train_labels: *source
      train_code: {<<: *source, description: A folder or an archive.}
      test_labels: *source
      test_code: *source
  method_names:
    task: naming
    required: [project]
    properties:
      project: *source
      seed: *seed
      methods: {type: integer, minimum: 0, default: 0, description: Whole files are drawn until there are so many. 0 is all.}
  codeattention:
    task: naming
    required: [folder, name]
    properties:
      folder: {<<: *source, description: "Holds <name>_train_methodnaming.json and <name>_test_methodnaming.json."}
      name: {type: string, pattern: "^[A-Za-z0-9_.-]+$"}
      seed: *seed
