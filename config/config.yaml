# The default study: generated data, tiny models, no network. docs/settings.md explains each key.
study: sample

notes:
  study: >-
    The data is generated, and CodeBERT and CuBERT are tiny untrained stand-ins.
    These scores show only that the workflow runs.

deterministic: true

sources:
  sample: {generated: 1}

corpus:
  projects: [sample/corpus/alpha, sample/corpus/beta]

embeddings:
  none: {title: None, method: random, dim: 32}
  word2vec: {title: Word2vec, method: word2vec, dim: 32, tables: [3, 4]}
  glove: {title: GloVe, method: glove, dim: 32}
  fasttext: {title: fastText, method: fasttext, dim: 32, buckets: 10000}
  code2vec: {title: code2vec, method: code2vec, dim: 32, held_out: sample/corpus/held-out, batch_size: 32, contexts: 50}
  structexvec:
    {title: StrucTexVec, method: word2vec, dim: 32, min_count: 1, start_from: structexvec_notext, tables: [3, 4]}
  codebert: {title: CodeBERT, method: transformer, folder: sample/models/codebert}
  cubert: {title: CuBERT, method: cubert, folder: sample/models/cubert, vocabulary: sample/models/cubert/vocabulary.txt}
  structexvec_notext: {title: StrucTexVec-text, method: path_skipgram, dim: 32, subsample: 0.01, tables: [4]}
  structexvec_nostruct: {title: StrucTexVec-structure, method: word2vec, dim: 32, min_count: 1, tables: [4]}
  shuffled: {title: Shuffled Word2vec, method: shuffled, of: word2vec, tables: [], tasks: [classification]}

resamples: 500

# A reduced form of the verdicts.
verdicts: true
protocols:
  tuned:
    only: [oj, ant-1.5-1.6, ant-1.6-1.7]
    skip: [glove, fasttext, structexvec, codebert, cubert, structexvec_notext, structexvec_nostruct, shuffled]
    seeds: [1, 2, 3]
    width: 32
    rates: 1
    patience: 2
    linear_tables: 5
    labels: [40]
  frozen:
    only: [similarity, cosqa, names, problems, oj]
    skip: [glove, fasttext, code2vec, structexvec, codebert, cubert, structexvec_notext, structexvec_nostruct, shuffled]
    seeds: [1, 2, 3]
    tables: 3
    labels: [40]

tasks:
  comments:
    epochs: 25
    batch_size: 32
    layers: 1
    hidden: 64
    optimiser: adam
    learning_rate: 0.01
    decay: 1
    dropout: 0
    max_output: 12
    encoding: {max_tokens: 12}
  authorship: {epochs: 7, batch_size: 32, hidden: 32, learning_rate: 0.02, embedding_dropout: 0.1, dropout: 0.1}
  clones: {epochs: 4, batch_size: 32, statement_dim: 32, hidden: 16, learning_rate: 0.03}
  classification: {epochs: 15, batch_size: 32, filters: 16}
  logging: {epochs: 8, batch_size: 32, filters: 16}

variants:
  sum: {task: defects, embeddings: [code2vec], settings: {composition: sum}}
  tfidf_mean: {task: defects, embeddings: [code2vec], settings: {composition: tfidf_mean}}
  tfidf_sum: {task: defects, embeddings: [code2vec], settings: {composition: tfidf_sum}}
  compose: {task: classification, embeddings: [fasttext, codebert, cubert], settings: {unknown: compose}}
  by_function: {task: clones, embeddings: [none], options: {split_by: function}}

datasets:
  github: {title: GitHub, reader: deepcom, folder: sample/comments}
  gcj: {title: Google Code Jam, reader: code_jam, folder: sample/authorship, authors: 12}
  bcb:
    title: BCB
    reader: bigclonebench
    pairs: sample/programs/bcb_pair_ids.pkl
    functions: sample/programs/bcb
    more_functions: sample/programs/functions.zip
  ojclone:
    title: OJClone
    reader: ojclone
    pairs: sample/programs/oj_clone_ids.pkl
    folder: sample/programs/poj
    blocks: [0, 1000, 2000, 3000, 4000, 5000]
  oj: {title: OJ dataset, reader: class_folders, folder: sample/programs/poj}
  airavata: {title: Airavata, reader: logged_methods, project: sample/logging/airavata, min_lines: 4}
  camel: {title: Camel, reader: logged_methods, project: sample/logging/camel, min_lines: 4}
  cloudstack: {title: CloudStack, reader: logged_methods, project: sample/logging/cloudstack, min_lines: 4}
  directory-server: {title: Directory-Server, reader: logged_methods, project: sample/logging/directory-server, min_lines: 4}
  hadoop: {title: Hadoop, reader: logged_methods, project: sample/logging/hadoop, min_lines: 4}
  ant-1.5-1.6:
    title: Ant 1.5->1.6
    reader: promise
    train_labels: sample/defects/ant-1.5.csv
    train_code: sample/defects/ant-1.5.zip
    test_labels: sample/defects/ant-1.6.csv
    test_code: sample/defects/ant-1.6.tar.gz
  ant-1.6-1.7:
    title: Ant 1.6->1.7
    reader: promise
    train_labels: sample/defects/ant-1.6.csv
    train_code: sample/defects/ant-1.6.tar.gz
    test_labels: sample/defects/ant-1.7.csv
    test_code: sample/defects/ant-1.7
  camel-1.2-1.4:
    title: Camel 1.2->1.4
    reader: promise
    train_labels: sample/defects/camel-1.2.csv
    train_code: sample/defects/camel-1.2.zip
    test_labels: sample/defects/camel-1.4.csv
    test_code: sample/defects/camel-1.4.tar.gz
  camel-1.4-1.6:
    title: Camel 1.4->1.6
    reader: promise
    train_labels: sample/defects/camel-1.4.csv
    train_code: sample/defects/camel-1.4.tar.gz
    test_labels: sample/defects/camel-1.6.csv
    test_code: sample/defects/camel-1.6
  jedit-3.2-4.0:
    title: jEdit 3.2->4.0
    reader: promise
    train_labels: sample/defects/jedit-3.2.csv
    train_code: sample/defects/jedit-3.2.zip
    test_labels: sample/defects/jedit-4.0.csv
    test_code: sample/defects/jedit-4.0.tar.gz
  jedit-4.0-4.1:
    title: jEdit 4.0->4.1
    reader: promise
    train_labels: sample/defects/jedit-4.0.csv
    train_code: sample/defects/jedit-4.0.tar.gz
    test_labels: sample/defects/jedit-4.1.csv
    test_code: sample/defects/jedit-4.1
  log4j-1.0-1.1:
    title: Log4j 1.0->1.1
    reader: promise
    train_labels: sample/defects/log4j-1.0.csv
    train_code: sample/defects/log4j-1.0.zip
    test_labels: sample/defects/log4j-1.1.csv
    test_code: sample/defects/log4j-1.1.tar.gz
  lucene-2.0-2.2:
    title: Lucene 2.0->2.2
    reader: promise
    train_labels: sample/defects/lucene-2.0.csv
    train_code: sample/defects/lucene-2.0.zip
    test_labels: sample/defects/lucene-2.2.csv
    test_code: sample/defects/lucene-2.2.tar.gz
  lucene-2.2-2.4:
    title: Lucene 2.2->2.4
    reader: promise
    train_labels: sample/defects/lucene-2.2.csv
    train_code: sample/defects/lucene-2.2.tar.gz
    test_labels: sample/defects/lucene-2.4.csv
    test_code: sample/defects/lucene-2.4
  poi-1.5-2.5:
    title: POI 1.5->2.5
    reader: promise
    train_labels: sample/defects/poi-1.5.csv
    train_code: sample/defects/poi-1.5.zip
    test_labels: sample/defects/poi-2.5.csv
    test_code: sample/defects/poi-2.5.tar.gz
  poi-2.5-3.0:
    title: POI 2.5->3.0
    reader: promise
    train_labels: sample/defects/poi-2.5.csv
    train_code: sample/defects/poi-2.5.tar.gz
    test_labels: sample/defects/poi-3.0.csv
    test_code: sample/defects/poi-3.0
  xalan-2.4-2.5:
    title: Xalan 2.4->2.5
    reader: promise
    train_labels: sample/defects/xalan-2.4.csv
    train_code: sample/defects/xalan-2.4.zip
    test_labels: sample/defects/xalan-2.5.csv
    test_code: sample/defects/xalan-2.5.tar.gz
  similarity:
    title: Rated names
    reader: examples
    task: similarity
    path: sample/probe/names.csv
    columns: {code: id1, other_code: id2, label: similarity}
  cosqa: {title: Python search, reader: cosqa, folder: sample/probe/search}
  names: {title: Method names, reader: method_bodies, project: sample/naming/north}
  problems: {title: Clones by problem, reader: class_folders, task: retrieval, folder: sample/probe/problems}

naming:
  seeds: [1, 2]
  protocols:
    tuned: {only: [north], skip: [c, python, english], seeds: [1, 2, 3], width: 32, rates: 1, patience: 1,
      epoch_factor: 1, task_settings: {naming: {epochs: 4}}}
  corpora:
    c: {language: c, projects: [sample/naming/c]}
    java: {language: java, projects: [sample/corpus/alpha]}
    python: {language: python, projects: [sample/naming/python]}
    english: {language: text, projects: [sample/naming/english.txt]}
  embeddings:
    random: {title: Random, method: random, dim: 32}
    c:
      <<: &model {method: awd_lstm, dim: 32, hidden: 32, layers: 2, epochs: 6, batch_size: 8, window: 20, learning_rate: 10}
      title: C
      corpus: c
    java: {<<: *model, title: Java, corpus: java}
    python: {<<: *model, title: Python, corpus: python}
    english: {<<: *model, title: English, corpus: english}
  settings: {epochs: 10, batch_size: 32, learning_rate: 0.004, dropout: 0.1, beam: 5, widths: [4, 5, 2]}
  datasets:
    north: {title: North, reader: method_names, project: sample/naming/north}
    south: {title: South, reader: method_names, project: sample/naming/south}
