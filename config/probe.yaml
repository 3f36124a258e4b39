# A quick verdict on any embedding as it is, under the protocol `frozen`. docs/probe.md explains it.
# The corpus, the trained embeddings and the sources that `quick` has too are the same as there, so they are made once.
study: probe
paper: probe

notes:
  corpus: The trained embeddings' corpus is four Java projects.
  minilm: all-MiniLM-L6-v2 was trained on CodeSearchNet, from which CoSQA's functions come.

verdicts: true

corpus:
  projects: [cassandra, gradle, presto, spring-framework]

embeddings:
  none: {title: None, method: random}
  word2vec: {title: Word2vec, method: word2vec}
  glove: {title: GloVe, method: glove}
  fasttext: {title: fastText, method: fasttext}
  code2vec:
    title: code2vec
    method: code2vec
    held_out: elasticsearch
    epochs: 4
    batch_size: 256
    contexts: 50
    max_paths: 50000
    max_names: 30000
  structexvec: {title: StrucTexVec, method: word2vec, min_count: 1, start_from: structexvec_notext}
  structexvec_notext: {title: StrucTexVec-text, method: path_skipgram}
  structexvec_nostruct: {title: StrucTexVec-structure, method: word2vec, min_count: 1}
  roberta: {title: RoBERTa (table), method: transformer, model: FacebookAI/roberta-base}
  modernbert: {title: ModernBERT (table), method: transformer, model: answerdotai/ModernBERT-base}
  codebert: {title: CodeBERT (table), method: transformer, model: microsoft/codebert-base}
  codebert_encoder: {title: CodeBERT (encoder), method: encoder, model: microsoft/codebert-base}
  minilm: {title: all-MiniLM-L6-v2 (encoder), method: encoder, model: sentence-transformers/all-MiniLM-L6-v2}

datasets:
  relatedness:
    <<: &idbench {reader: examples, task: similarity, path: idbench/large_pair_wise.csv}
    title: IdBench relatedness
    columns: {code: id1, other_code: id2, label: relatedness}
  similarity:
    <<: *idbench
    title: IdBench similarity
    columns: {code: id1, other_code: id2, label: similarity}
  java-search: {title: Java search, reader: deepcom, task: search, folder: deepcom-part/data, methods: 3000}
  cosqa: {title: Python search, reader: cosqa, folder: cosqa/data/search}
  names: {title: Method names, reader: method_bodies, project: airavata-0.15, methods: 2000}
  poj-clones: {title: POJ-104 clones, reader: class_folders, task: retrieval, folder: poj104/codexglue, per_class: 10}
  poj-classes: {title: POJ-104 classes, reader: class_folders, folder: poj104/codexglue, classes: 25, per_class: 80}
  directory-server: {title: Directory-Server, reader: logged_methods, project: directory-server-2.0.0-M20}
  jedit-4.0-4.1:
    title: jEdit 4.0->4.1
    reader: promise
    train_labels: promise/bug-data/jedit/jedit-4.0.csv
    train_code: promise/source code/jedit/jedit40source.tar.gz
    test_labels: promise/bug-data/jedit/jedit-4.1.csv
    test_code: promise/source code/jedit/jedit41source.tar.gz
  log4j-1.0-1.1:
    title: Log4j 1.0->1.1
    reader: promise
    train_labels: promise/bug-data/log4j/log4j-1.0.csv
    train_code: promise/source code/log4j/log4j-v_1_0.zip
    test_labels: promise/bug-data/log4j/log4j-1.1.csv
    test_code: promise/source code/log4j/log4j-v_1_1.zip
  lucene-2.2-2.4:
    title: Lucene 2.2->2.4
    reader: promise
    train_labels: promise/bug-data/lucene/lucene-2.2.csv
    train_code: promise/source code/lucene/lucene-solr-releases-lucene-2.2.0.tar.gz
    test_labels: promise/bug-data/lucene/lucene-2.4.csv
    test_code: promise/source code/lucene/lucene-solr-releases-lucene-2.4.0.tar.gz

sources:
  idbench:
    git: https://github.com/sola-st/IdBench
    commit: 66e0e875a2775aad85386d884618c32b808486a4
    paths: ["/large_pair_wise.csv"]
  cosqa:
    git: https://github.com/Jun-jie-Huang/CoCLR
    commit: 14ebcacf9e9bc3e7109102632bc63047876f27d2
    paths:
      - "/data/search/code_idx_map.txt"
      - "/data/search/cosqa-retrieval-dev-500.json"
      - "/data/search/cosqa-retrieval-test-500.json"
  deepcom-part:
    git: https://github.com/a574751346/transfer2nl
    commit: 0251655603e2da0c3ca7cf597b2d7c10060804ba
    paths: ["/data/test/test.json", "/data/valid/valid.json"]
  airavata-0.15:
    git: https://github.com/apache/airavata
    commit: b613d7cd5500bd984aeb1f15dfdfb2fbc9ed3596
    paths: ["*.java", "!/airavata-api/airavata-api-stubs/**"]
  poj104:
    git: https://github.com/guilhermeivo/dataset-poj-104
    commit: 28790c701b1d595ad61665c95752581a751da1f0
    paths: ["/codexglue/**"]
  directory-server-2.0.0-M20:
    git: https://github.com/apache/directory-server
    commit: 03f2b7ab69b83e1489a7aa83df27b06b68d94bdb
    paths: ["*.java"]
  promise:
    git: https://github.com/feiwww/PROMISE-backup
    commit: 1e8fd48cbd5275dd57409f3917de4c8ae9e15add
    paths:
      - "/bug-data/**"
      - "jakarta-ant-1.5-src.zip"
      - "camel-camel-1.[246].0.tar.gz"
      - "jedit32source.tar.gz"
      - "jedit4[01]source.tar.gz"
      - "log4j-v_1_[01].zip"
      - "lucene-solr-releases-*.tar.gz"
      - "poi-REL_2_5_1.tar.gz"
  cassandra:
    git: https://github.com/apache/cassandra
    commit: 53e370f62b53daeb74f3778cd80b63170d23b8c4
    paths: ["*.java"]
  gradle:
    git: https://github.com/gradle/gradle
    commit: 8263603e16afe30f1a6c2ff5eed098f0bb06ddc1
    paths: ["*.java"]
  presto:
    git: https://github.com/prestodb/presto
    commit: 43118965ecb760f30d939e086de1beb5ed0f8d3d
    paths: ["*.java"]
  spring-framework:
    git: https://github.com/spring-projects/spring-framework
    commit: 826a00a56a80ebabab8143b880167cc18620e327
    paths: ["*.java"]
  elasticsearch:
    git: https://github.com/elastic/elasticsearch
    commit: 485915bbe780949a03a1bff0dcde6a81a39de3bb
    paths: ["*.java"]
