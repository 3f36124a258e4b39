# The registry of dataset readers. Each key of `kinds` names a module of codevecs.datasets.readers.
# A setting with `format: source` names a source, or a path within one: `promise/bug-data/ant/ant-1.5.csv`.
shared:
  - &source {type: string, format: source}
  - &seed {type: integer, minimum: 0, default: 1, description: Of the split and of any draw.}
  - &count {type: integer, minimum: 1}
  - &language {enum: [cpp, java], default: cpp}
  - &pairs
    pairs: *source
    seed: *seed
    split_by: {enum: [pair, function], default: pair, description: "`function` keeps each function on one side."}

kinds:
  deepcom:
    task: comments
    required: [folder]
    properties:
      folder: {<<: *source, description: "Holds JSON Lines files with `code` and `nl`."}
      seed: *seed
      duplicates: {enum: [keep, drop], default: keep, description: Of methods whose tokens are the same.}
  code_jam:
    task: authorship
    required: [folder]
    properties:
      folder: {<<: *source, description: "Holds <user>_<round>_<submission>_<problem>.java."}
      seed: *seed
      authors: {type: integer, minimum: 2, default: 250}
      programs: {type: integer, minimum: 2, default: 9, description: Per author. One is for testing.}
      validation: {type: boolean, default: false, description: Hold out one training program per author.}
  bigclonebench:
    task: clones
    metric: type_weighted_f1
    required: [pairs, functions]
    properties:
      <<: *pairs
      functions: {<<: *source, description: "Holds <id>.java, each a function inside a wrapper class."}
      more_functions: {<<: *source, description: A zip of text in which FUNCTION_ID lines separate functions.}
  ojclone:
    task: clones
    required: [pairs, folder, blocks]
    properties:
      <<: *pairs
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
