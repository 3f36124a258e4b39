# `make settings` generates this file from the classes that declare the settings.
$schema: https://json-schema.org/draft/2020-12/schema
kinds:
  bigclonebench:
    $ref: '#/$defs/BigCloneBench'
  class_folders:
    $ref: '#/$defs/ClassFolders'
  code_jam:
    $ref: '#/$defs/CodeJam'
  code_jam_tables:
    $ref: '#/$defs/CodeJamTables'
  codeattention:
    $ref: '#/$defs/CodeAttention'
  cosqa:
    $ref: '#/$defs/CoSqa'
  deepcom:
    $ref: '#/$defs/DeepCom'
  examples:
    $ref: '#/$defs/Examples'
  javadoc:
    $ref: '#/$defs/Javadoc'
  logged_methods:
    $ref: '#/$defs/LoggedMethods'
  method_bodies:
    $ref: '#/$defs/MethodBodies'
  method_names:
    $ref: '#/$defs/MethodNames'
  ojclone:
    $ref: '#/$defs/OJClone'
  promise:
    $ref: '#/$defs/Promise'
$defs:
  BigCloneBench:
    additionalProperties: false
    description: ASTNN's sample of BigCloneBench. In its pairs, the label 0 is a non-clone, and 1 to 5 are the clone types.
    properties:
      pairs:
        description: 'ASTNN''s pickled table of the pairs: two ids and a label.'
        title: Pairs
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      split_by:
        default: pair
        description: What is dealt out to the splits. `function` keeps each function in one split, and drops the pairs across
          two.
        enum:
        - pair
        - function
        title: Split By
        type: string
      functions:
        description: Holds `<id>.java`, each a function inside a wrapper class. It may also be a `.tsv` file of ids and code.
        title: Functions
        type: string
      more_functions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A zip of text in which `FUNCTION_ID` lines separate functions. It supplies those that `functions` lacks.
        title: More Functions
      encoding:
        default: utf-8
        description: The encoding of the files, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
    required:
    - pairs
    - functions
    title: BigCloneBench
    type: object
  ClassFolders:
    additionalProperties: false
    description: A folder of programs for each class, as POJ-104 has. Exact copies within a class are dropped.
    properties:
      folder:
        description: Holds a folder of programs for each class.
        title: Folder
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      language:
        default: cpp
        description: The language of the programs. `cpp` reads C as well.
        enum:
        - java
        - c
        - cpp
        - python
        title: Language
        type: string
      encoding:
        default: utf-8
        description: The encoding of the files, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
      task:
        default: classification
        description: With `retrieval`, each program is to find the others of its class.
        enum:
        - classification
        - retrieval
        title: Task
        type: string
      classes:
        default: 0
        description: The number of classes that are drawn. 0 takes all.
        minimum: 0
        title: Classes
        type: integer
      per_class:
        default: 0
        description: The number of programs that are drawn from each class. 0 takes all.
        minimum: 0
        title: Per Class
        type: integer
    required:
    - folder
    title: ClassFolders
    type: object
  CoSqa:
    additionalProperties: false
    description: Web queries, each with the Python function that answers it (Huang et al. 2021). Docstrings stay in.
    properties:
      folder:
        description: Holds code_idx_map.txt, and the files of 500 test and 500 development queries.
        title: Folder
        type: string
    required:
    - folder
    title: CoSqa
    type: object
  CodeAttention:
    additionalProperties: false
    description: 'One project of Allamanis et al.''s (2016) own dataset: a JSON array of methods to train on, and one to test
      on.'
    properties:
      folder:
        description: Holds `<name>_train_methodnaming.json` and `<name>_test_methodnaming.json`.
        title: Folder
        type: string
      name:
        description: The project, as the names of its two files have it.
        pattern: ^[A-Za-z0-9_.-]+$
        title: Name
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
    required:
    - folder
    - name
    title: CodeAttention
    type: object
  CodeJam:
    additionalProperties: false
    description: Google Code Jam submissions, one to a file. An author's last submission to each problem is kept.
    properties:
      folder:
        description: Holds `<user>_<round>_<submission>_<problem>.java`. Sub-folders are left out.
        title: Folder
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      authors:
        default: 250
        description: The number of authors to draw.
        minimum: 2
        title: Authors
        type: integer
      programs:
        default: 9
        description: The number of programs to draw for each author. One of them is for testing.
        minimum: 2
        title: Programs
        type: integer
      validation:
        default: false
        description: Whether one of each author's training programs is held out for validation.
        title: Validation
        type: boolean
      encoding:
        default: utf-8
        description: The encoding of the files, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
    required:
    - folder
    title: CodeJam
    type: object
  CodeJamTables:
    additionalProperties: false
    description: 'Google Code Jam as Petrik and Chuda (2021) collected it: a table for each year, with a row for each file.


      One Java file is kept for each author and problem: the longest of the last solution. Solutions to a problem''s small

      and large inputs are often one program, which could otherwise be both trained and tested on.'
    properties:
      folder:
        description: Holds `gcj<year>.csv`, with the columns `username`, `task`, `full_path` and `flines`.
        title: Folder
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      authors:
        default: 250
        description: The number of authors to draw.
        minimum: 2
        title: Authors
        type: integer
      programs:
        default: 9
        description: The number of programs to draw for each author. One of them is for testing.
        minimum: 2
        title: Programs
        type: integer
      validation:
        default: false
        description: Whether one of each author's training programs is held out for validation.
        title: Validation
        type: boolean
      encoding:
        default: utf-8
        description: The encoding of the files, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
    required:
    - folder
    title: CodeJamTables
    type: object
  Columns:
    additionalProperties: false
    description: Your name for each column of a table, where it is not the same. Case does not matter.
    properties:
      code:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column of the program.
        title: Code
      other_code:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column of a clone pair's second program.
        title: Other Code
      file:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: In place of `code`, the column that names the program's file, or gives its id in a table of programs.
        title: File
      other_file:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: In place of `other_code`, the column that names a clone pair's second program.
        title: Other File
      label:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column of the label, or of the comment.
        title: Label
      split:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column that says train, validation or test. Without one, a split is drawn.
        title: Split
      group:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column of a group, such as a file or a project, whose examples are split and resampled together.
        title: Group
      id:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column of each example's own name, or of each program's id. Without one, the examples are numbered.
        title: Id
    title: Columns
    type: object
  DeepCom:
    additionalProperties: false
    description: Java methods and their comments, in DeepCom's JSON Lines files (Hu et al. 2018).
    properties:
      folder:
        description: Holds JSON Lines files with `code` and `nl`.
        title: Folder
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      duplicates:
        default: keep
        description: Whether a method with the same tokens as an earlier one is kept.
        enum:
        - keep
        - drop
        title: Duplicates
        type: string
      split:
        default: random
        description: '`files` takes the split from train.json, valid.json and test.json. `random` pools all files, and draws
          one.'
        enum:
        - random
        - files
        title: Split
        type: string
      held_out:
        default: 0
        description: The number of pairs that are drawn for validation, and for testing. 0 keeps them all.
        minimum: 0
        title: Held Out
        type: integer
      task:
        default: comments
        description: With `search`, each comment is to find its method. A method or a comment that has come before is dropped.
        enum:
        - comments
        - search
        title: Task
        type: string
      methods:
        default: 0
        description: For `search`, the number of methods that are drawn. 0 takes all.
        minimum: 0
        title: Methods
        type: integer
    required:
    - folder
    title: DeepCom
    type: object
  Examples:
    additionalProperties: false
    description: 'Your own examples, or a dataset as it is published: tables with named columns, or a folder for each label.'
    properties:
      task:
        description: 'The task that the examples are for: any but `naming`. The labels of a task of your own are read as text.'
        title: Task
        type: string
      path:
        description: 'A table, or a folder that holds a table for each split, a table beside its programs, or a folder for
          each label.

          A table is a CSV, TSV, JSON, JSON Lines, Parquet or `.xlsx` file, plain or compressed.'
        title: Path
        type: string
      programs:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Where the programs are that a table only names, if not in `path`: a folder, an archive, or a table of
          them.'
        title: Programs
      columns:
        $ref: '#/$defs/Columns'
        default:
          code: null
          other_code: null
          file: null
          other_file: null
          label: null
          split: null
          group: null
          id: null
        description: Your name for each column, where it is not the same.
      positive:
        anyOf:
        - type: string
        - type: boolean
        - type: integer
        - type: number
        - type: 'null'
        default: null
        description: The label of a clone, a logged method or a buggy file, if the labels are not counts, true/false or yes/no.
        title: Positive
      language:
        default: java
        description: The language of the code.
        enum:
        - java
        - c
        - cpp
        - python
        title: Language
        type: string
      encoding:
        default: utf-8
        description: The encoding of the files, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      split_by:
        default: function
        description: What is dealt out to the splits, for clones that have no split of their own.
        enum:
        - pair
        - function
        title: Split By
        type: string
    required:
    - task
    - path
    title: Examples
    type: object
  Javadoc:
    additionalProperties: false
    description: A Java project's methods, each with the first sentence of its Javadoc. They are split by file.
    properties:
      project:
        description: The project's source, as a folder or an archive. Its tests and generated stubs are left out.
        title: Project
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      duplicates:
        default: drop
        description: Whether a method with the same tokens as an earlier one is kept.
        enum:
        - keep
        - drop
        title: Duplicates
        type: string
      encoding:
        default: utf-8
        description: The encoding of the files, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
    required:
    - project
    title: Javadoc
    type: object
  LoggedMethods:
    additionalProperties: false
    description: A Java project's methods, labelled by whether they log, with the logging removed (Li et al. 2018).
    properties:
      project:
        description: The project's source, as a folder or an archive. Its tests and generated stubs are left out.
        title: Project
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      min_lines:
        default: 8
        description: A method is kept if this many of its lines hold a token once its logging is removed.
        minimum: 1
        title: Min Lines
        type: integer
      encoding:
        default: utf-8
        description: The encoding of the files, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
    required:
    - project
    title: LoggedMethods
    type: object
  MethodBodies:
    additionalProperties: false
    description: The bodies of a Java project's methods, without their signatures and with their own names masked.
    properties:
      project:
        description: The project's source, as a folder or an archive. Its tests and generated stubs are left out.
        title: Project
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      methods:
        default: 0
        description: The number of methods that are drawn. 0 takes all.
        minimum: 0
        title: Methods
        type: integer
      encoding:
        default: utf-8
        description: The encoding of the files, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
    required:
    - project
    title: MethodBodies
    type: object
  MethodNames:
    additionalProperties: false
    description: The bodies of a Java project's methods, each with its name, after Allamanis et al. (2016).
    properties:
      project:
        description: The project's source, as a folder or an archive.
        title: Project
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      methods:
        default: 0
        description: Whole files are drawn until there are this many methods. 0 takes every file.
        minimum: 0
        title: Methods
        type: integer
      encoding:
        default: utf-8
        description: The encoding of the files, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
    required:
    - project
    title: MethodNames
    type: object
  OJClone:
    additionalProperties: false
    description: 'ASTNN''s OJClone pairs, over its own `programs` or laid over those of POJ-104 in `folder`.


      In the second case the pairs'' ids fall in blocks, one for each class. Within its block, an id stands for one of the

      class''s programs, in the order of their names.'
    properties:
      pairs:
        description: 'ASTNN''s pickled table of the pairs: two ids and a label.'
        title: Pairs
        type: string
      seed:
        default: 1
        description: The seed of the split, and of any other random draw.
        minimum: 0
        title: Seed
        type: integer
      split_by:
        default: pair
        description: What is dealt out to the splits. `function` keeps each function in one split, and drops the pairs across
          two.
        enum:
        - pair
        - function
        title: Split By
        type: string
      programs:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: ASTNN's programs.pkl.
        title: Programs
      folder:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: Holds a folder of programs for each class, named 1, 2 and so on.
        title: Folder
      blocks:
        anyOf:
        - items:
            type: integer
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: The first id of each class. `folder` needs it.
        title: Blocks
    required:
    - pairs
    title: OJClone
    type: object
  Promise:
    additionalProperties: false
    description: 'PROMISE''s defect labels, matched to the source of two releases: one to train on, and the next to test on.'
    properties:
      train_labels:
        description: The earlier release's table, with each class's `name`, its number of defects in `bug`, and its code metrics.
        title: Train Labels
        type: string
      train_code:
        description: The earlier release's source, as a folder or an archive.
        title: Train Code
        type: string
      test_labels:
        description: The later release's table.
        title: Test Labels
        type: string
      test_code:
        description: The later release's source.
        title: Test Code
        type: string
      encoding:
        default: utf-8
        description: The encoding of the files, such as `utf-16` or `shift_jis`.
        title: Encoding
        type: string
    required:
    - train_labels
    - train_code
    - test_labels
    - test_code
    title: Promise
    type: object
