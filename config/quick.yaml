# Real data for all 22 datasets, on budgets that fit two cores. docs/settings.md explains each key.
study: quick

notes:
  corpus: The corpus is four of java-small's nine training projects.
  github: Comments come from 12,433 of DeepCom's pairs, not 330,000, so BLEU is not comparable with the paper's.
  gcj: Authorship uses Code Jam 2020, not 2008-2017.
  bcb: BCB has 40% of the published non-clones.
  ojclone: OJClone lays the published pairs over other programs of the same classes.
  logging: Logging examples are derived from source, since the paper's own are not public.
  defects: The paper does not state its class weights for defects; ours are balanced.
  cubert: CuBERT is a third party's conversion of a later release than the paper's.
  roberta: RoBERTa is not a code model. It has CodeBERT's vocabulary and shape, and is a control for it.

corpus:
  projects: [cassandra, gradle, presto, spring-framework]

embeddings:
  none: {title: None, method: random}
  word2vec: {title: Word2vec, method: word2vec, tables: [3, 4]}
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
  structexvec: {title: StrucTexVec, method: word2vec, min_count: 1, start_from: structexvec_notext, tables: [3, 4]}
  codebert: {title: CodeBERT, method: transformer, model: microsoft/codebert-base}
  cubert:
    title: CuBERT
    method: cubert
    model: claudios/cubert-20210711-Java-1024
    vocabulary: cubert-vocabulary/github_java_deduplicated_vocabulary.txt
  roberta: {title: RoBERTa, method: transformer, model: FacebookAI/roberta-base}
  modernbert:
    {title: ModernBERT, method: transformer, model: answerdotai/ModernBERT-base, tables: [], protocols: [tuned]}
  structexvec_notext: {title: StrucTexVec-text, method: path_skipgram, tables: [4]}
  structexvec_nostruct: {title: StrucTexVec-structure, method: word2vec, min_count: 1, tables: [4]}
  shuffled:
    title: Shuffled Word2vec
    method: shuffled
    of: word2vec
    tables: []
    tasks: &cheap [classification, logging, defects]
  random768: {title: Random 768, method: random, dim: 768, tables: [], tasks: *cheap}

tasks:
  comments:
    epochs: 11
    layers: 1
    hidden: 192
    optimiser: adam
    learning_rate: 0.005
    dropout: 0.2
    max_output: 30
    encoding: {max_tokens: 200, max_words: 30, min_count: 2}
  authorship:
    epochs: 10
    encoding: {max_tokens: 300}
  clones:
    epochs: 5
    encoding: {max_statements: 100}
  classification:
    epochs: 15
  logging:
    epochs: 10

protocols:
  tuned:
    skip: [roberta, shuffled]
    # With twice the epochs above, these tasks' validation scores are still rising. For clones that is because the
    # split by function leaves a third of the training pairs.
    task_settings: {comments: {epochs: 15}, clones: {epochs: 15}}

variants:
  sum: {task: defects, embeddings: [none, code2vec], settings: {composition: sum}, tuned: true}
  tfidf_mean: {task: defects, embeddings: [none, code2vec], settings: {composition: tfidf_mean}, tuned: true}
  tfidf_sum: {task: defects, embeddings: [none, code2vec], settings: {composition: tfidf_sum}, tuned: true}
  unweighted: {task: defects, embeddings: [none, word2vec, code2vec], settings: {class_weights: none}}
  scaled: {task: defects, embeddings: [none, word2vec, code2vec], settings: {scale: true}}
  compose: {task: defects, embeddings: [fasttext, roberta], settings: {unknown: compose}}
  low_rate: {task: classification, embeddings: [none, word2vec, code2vec], settings: {learning_rate: 0.001}}
  last_position: {task: authorship, embeddings: [none], settings: {pooling: last}}
  # This split leaves about a third of the training pairs; more epochs keep the number of steps.
  by_function: {task: clones, embeddings: [none], options: {split_by: function}, settings: {epochs: 14}}

datasets:
  github: {title: GitHub, reader: deepcom, folder: deepcom-part/data}
  gcj: {title: Google Code Jam, reader: code_jam, folder: gcj-2020/dataset}
  bcb:
    title: BCB
    reader: bigclonebench
    pairs: astnn-pairs/clone/data/java/bcb_pair_ids.pkl
    functions: bcb-functions
    more_functions: bcb-functions-cdlh/functions.zip
  ojclone:
    title: OJClone
    reader: ojclone
    pairs: astnn-pairs/clone/data/c/oj_clone_ids.pkl
    folder: poj104/codexglue
    blocks: [3500, 8000, 9000, 9500, 12500, 16500, 26000, 27000, 28500, 29500, 34501, 38501, 39501, 45001, 49501]
  oj: {title: OJ dataset, reader: class_folders, folder: poj104/codexglue}
  airavata: {title: Airavata, reader: logged_methods, project: airavata-0.15, min_lines: 4}
  camel: {title: Camel, reader: logged_methods, project: camel-2.17.0, min_lines: 5}
  cloudstack: {title: CloudStack, reader: logged_methods, project: cloudstack-4.8.0}
  directory-server: {title: Directory-Server, reader: logged_methods, project: directory-server-2.0.0-M20}
  hadoop: {title: Hadoop, reader: logged_methods, project: hadoop-2.5.0}
  ant-1.5-1.6:
    title: Ant 1.5->1.6
    reader: promise
    train_labels: promise/bug-data/ant/ant-1.5.csv
    train_code: promise/source code/ant/jakarta-ant-1.5-src.zip
    test_labels: promise/bug-data/ant/ant-1.6.csv
    test_code: ant-1.6
  ant-1.6-1.7:
    title: Ant 1.6->1.7
    reader: promise
    train_labels: promise/bug-data/ant/ant-1.6.csv
    train_code: ant-1.6
    test_labels: promise/bug-data/ant/ant-1.7.csv
    test_code: ant-1.7
  camel-1.2-1.4:
    title: Camel 1.2->1.4
    reader: promise
    train_labels: promise/bug-data/camel/camel-1.2.csv
    train_code: promise/source code/camel/camel-camel-1.2.0.tar.gz
    test_labels: promise/bug-data/camel/camel-1.4.csv
    test_code: promise/source code/camel/camel-camel-1.4.0.tar.gz
  camel-1.4-1.6:
    title: Camel 1.4->1.6
    reader: promise
    train_labels: promise/bug-data/camel/camel-1.4.csv
    train_code: promise/source code/camel/camel-camel-1.4.0.tar.gz
    test_labels: promise/bug-data/camel/camel-1.6.csv
    test_code: promise/source code/camel/camel-camel-1.6.0.tar.gz
  jedit-3.2-4.0:
    title: jEdit 3.2->4.0
    reader: promise
    train_labels: promise/bug-data/jedit/jedit-3.2.csv
    train_code: promise/source code/jedit/jedit32source.tar.gz
    test_labels: promise/bug-data/jedit/jedit-4.0.csv
    test_code: promise/source code/jedit/jedit40source.tar.gz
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
  lucene-2.0-2.2:
    title: Lucene 2.0->2.2
    reader: promise
    train_labels: promise/bug-data/lucene/lucene-2.0.csv
    train_code: promise/source code/lucene/lucene-solr-releases-lucene-2.0.0.tar.gz
    test_labels: promise/bug-data/lucene/lucene-2.2.csv
    test_code: promise/source code/lucene/lucene-solr-releases-lucene-2.2.0.tar.gz
  lucene-2.2-2.4:
    title: Lucene 2.2->2.4
    reader: promise
    train_labels: promise/bug-data/lucene/lucene-2.2.csv
    train_code: promise/source code/lucene/lucene-solr-releases-lucene-2.2.0.tar.gz
    test_labels: promise/bug-data/lucene/lucene-2.4.csv
    test_code: promise/source code/lucene/lucene-solr-releases-lucene-2.4.0.tar.gz
  poi-1.5-2.5:
    title: POI 1.5->2.5
    reader: promise
    train_labels: promise/bug-data/poi/poi-1.5.csv
    train_code: poi-1.5
    test_labels: promise/bug-data/poi/poi-2.5.csv
    test_code: promise/source code/poi/poi-REL_2_5_1.tar.gz
  poi-2.5-3.0:
    title: POI 2.5->3.0
    reader: promise
    train_labels: promise/bug-data/poi/poi-2.5.csv
    train_code: promise/source code/poi/poi-REL_2_5_1.tar.gz
    test_labels: promise/bug-data/poi/poi-3.0.csv
    test_code: poi-3.0
  xalan-2.4-2.5:
    title: Xalan 2.4->2.5
    reader: promise
    train_labels: promise/bug-data/xalan/xalan-2.4.csv
    train_code: xalan-2.4
    test_labels: promise/bug-data/xalan/xalan-2.5.csv
    test_code: xalan-2.5

naming:
  notes:
    corpus: Each language model reads 455,000 tokens, not 100 million; the English is part of WikiText-2.
    naming: The methods are derived from source, for four of the paper's ten projects, and 7,000 are drawn from each.
  seeds: [1, 2]
  corpus_size: 500000
  corpora:
    c:
      language: c
      projects:
        [c-git, c-nginx, c-curl, c-libuv, c-tmux]
    java:
      language: java
      projects:
        [java-netty, java-rxjava, java-gson]
    python:
      language: python
      projects:
        [python-yt-dlp, python-dask, python-networkx, python-mypy, python-celery, python-pytest, python-scrapy,
         python-tornado]
    english:
      language: text
      projects:
        - wikitext-2-part/word_language_model/data/wikitext-2/valid.txt
        - wikitext-2-part/word_language_model/data/wikitext-2/test.txt
  embeddings:
    random: {title: Random, method: random}
    c: {<<: &model {method: awd_lstm, hidden: 256, epochs: 10, batch_size: 20}, title: C, corpus: c}
    java: {<<: *model, title: Java, corpus: java}
    python: {<<: *model, title: Python, corpus: python}
    english: {<<: *model, title: English, corpus: english}
  settings: {batch_size: 200}
  datasets:
    cassandra: {reader: method_names, project: cassandra, methods: 7000}
    elasticsearch: {reader: method_names, project: elasticsearch, methods: 7000}
    gradle: {reader: method_names, project: gradle, methods: 7000}
    presto: {reader: method_names, project: presto, methods: 7000}

sources:
  cassandra:
    git: https://github.com/apache/cassandra
    commit: 53e370f62b53daeb74f3778cd80b63170d23b8c4
    paths: ["*.java"]
  elasticsearch:
    git: https://github.com/elastic/elasticsearch
    commit: 485915bbe780949a03a1bff0dcde6a81a39de3bb
    paths: ["*.java"]
  gradle:
    git: https://github.com/gradle/gradle
    commit: 8263603e16afe30f1a6c2ff5eed098f0bb06ddc1
    paths: ["*.java"]
  hibernate-orm:
    git: https://github.com/hibernate/hibernate-orm
    commit: e65a8837614e0b437fd076f743b8d310e7c0ceb2
    paths: ["*.java"]
  presto:
    git: https://github.com/prestodb/presto
    commit: 43118965ecb760f30d939e086de1beb5ed0f8d3d
    paths: ["*.java"]
  spring-framework:
    git: https://github.com/spring-projects/spring-framework
    commit: 826a00a56a80ebabab8143b880167cc18620e327
    paths: ["*.java"]
  wildfly:
    git: https://github.com/wildfly/wildfly
    commit: c324eaa4b2cac3fd1ced59f18a1bc0a91a8d5c39
    paths: ["*.java"]
  airavata-0.15:
    git: https://github.com/apache/airavata
    commit: b613d7cd5500bd984aeb1f15dfdfb2fbc9ed3596
    paths: ["*.java", "!/airavata-api/airavata-api-stubs/**"]
  camel-2.17.0:
    git: https://github.com/apache/camel
    commit: cf2e1749fae7c2d7526c705eb2c9e45e7f8f1af4
    paths: ["*.java"]
  cloudstack-4.8.0:
    git: https://github.com/apache/cloudstack
    commit: 62f218b7bd0111105d201d1c8516180d8e6d6797
    paths: ["*.java"]
  directory-server-2.0.0-M20:
    git: https://github.com/apache/directory-server
    commit: 03f2b7ab69b83e1489a7aa83df27b06b68d94bdb
    paths: ["*.java"]
  hadoop-2.5.0:
    git: https://github.com/apache/hadoop-common
    commit: 370a82695afcd4a6cdb914f4946e3904681f1209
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
  ant-1.6:
    git: https://github.com/apache/ant
    commit: 95b3cf06f18f717ce5dda4b77bfc3eed8b534ba8
    paths: ["*.java"]
  ant-1.7:
    git: https://github.com/apache/ant
    commit: 6bfe7759b0d7662f764a6efd97436b48aa74da2a
    paths: ["*.java"]
  poi-1.5:
    git: https://github.com/apache/poi
    commit: bc6cda626b9e7358e91839c60310031aafaa5bc4
    paths: ["*.java"]
  poi-3.0:
    git: https://github.com/apache/poi
    commit: 2e335762bd306da833514d3a584c5f28ef8eb184
    paths: ["*.java"]
  xalan-2.4:
    git: https://github.com/apache/xalan-java
    commit: 0896dc57fc35184122accfc1b2c0a852a0aaeefb
    paths: ["*.java"]
  xalan-2.5:
    git: https://github.com/apache/xalan-java
    commit: 9de49b6ba038e17d5365bfaba2e95442edeeb9bc
    paths: ["*.java"]
  poj104:
    git: https://github.com/guilhermeivo/dataset-poj-104
    commit: 28790c701b1d595ad61665c95752581a751da1f0
    paths: ["/codexglue/**"]
  astnn-pairs:
    git: https://github.com/zhangj111/astnn
    commit: 55f3dd594895febdbadde474d3162f0480659b57
    paths: ["oj_clone_ids.pkl", "bcb_pair_ids.pkl"]
  bcb-functions:
    git: https://github.com/zhengly1/bigclonebench
    commit: 47de99612e9f285bf8ecc800760f70de66d80c33
    paths: ["*.java"]
  bcb-functions-cdlh:
    git: https://github.com/yh1105/datasetforTBCCD
    commit: c05110158f2f4d94967ebe31b78d96f63d6e9045
    paths: ["/functions.zip"]
  gcj-2020:
    git: https://github.com/tipaek/GPT-Java-GCJ-Dataset
    commit: efe47aa3aa3159c2f2e243f66b449638dee1c2dd
    paths: ["/dataset/*.java"]
  deepcom-part:
    git: https://github.com/a574751346/transfer2nl
    commit: 0251655603e2da0c3ca7cf597b2d7c10060804ba
    paths: ["/data/test/test.json", "/data/valid/valid.json"]
  cubert-vocabulary:
    url: https://storage.googleapis.com/cubert/20210711_Java/github_java_deduplicated_vocabulary.txt
  wikitext-2-part:
    git: https://github.com/pytorch/examples
    commit: 77f55b912142e11fcfdf5b530231fb9c52f181e8
    paths: ["/word_language_model/data/wikitext-2/valid.txt", "/word_language_model/data/wikitext-2/test.txt"]
  c-git:
    git: https://github.com/git/git
    commit: 777489f9e09c8d0dd6b12f9d90de6376330577a2
    paths: ["*.c", "*.h"]
  c-nginx:
    git: https://github.com/nginx/nginx
    commit: 37fe98355461d2f03d73e6a8e82ac4e4cd85d711
    paths: ["*.c", "*.h"]
  c-curl:
    git: https://github.com/curl/curl
    commit: b1ef0e1a01c0bb6ee5367bd9c186a603bde3615a
    paths: ["*.c", "*.h"]
  c-libuv:
    git: https://github.com/libuv/libuv
    commit: e1095c7a4373ce00cd8874d8e820de5afb25776e
    paths: ["*.c", "*.h"]
  c-tmux:
    git: https://github.com/tmux/tmux
    commit: 549c35b06165f6ae023115eb76f83f2cbf945395
    paths: ["*.c", "*.h"]
  java-netty:
    git: https://github.com/netty/netty
    commit: 2d6a16a0cc6522ded6cbba06e938cd32fb0e629e
    paths: ["*.java"]
  java-rxjava:
    git: https://github.com/ReactiveX/RxJava
    commit: e6f152df7e2f2061435ee8ac3f6ed82cf34e3c58
    paths: ["*.java"]
  java-gson:
    git: https://github.com/google/gson
    commit: 257bee9eff81889893ca02a6925aa1b620378e9e
    paths: ["*.java"]
  python-yt-dlp:
    git: https://github.com/yt-dlp/yt-dlp
    commit: f9197295388b44ee0a8992cb00f361c7ef42acdb
    paths: ["*.py"]
  python-dask:
    git: https://github.com/dask/dask
    commit: f0e08da769e5bdf5de74df66cfa504d6b294d1e0
    paths: ["*.py"]
  python-networkx:
    git: https://github.com/networkx/networkx
    commit: 2acf1590f82757c01a57b81b8c5dfb79e60aa416
    paths: ["*.py"]
  python-mypy:
    git: https://github.com/python/mypy
    commit: eb310343be0399ea6755fabc259755ce1f6711e8
    paths: ["*.py"]
  python-celery:
    git: https://github.com/celery/celery
    commit: 92514ac88afc4ccdff31f3a1018b04499607ca1e
    paths: ["*.py"]
  python-pytest:
    git: https://github.com/pytest-dev/pytest
    commit: d0f136fe64f9374f18a04562305b178fb380d1ec
    paths: ["*.py"]
  python-scrapy:
    git: https://github.com/scrapy/scrapy
    commit: b1f9e56693cd2000ddcea922306f726f3e9339af
    paths: ["*.py"]
  python-tornado:
    git: https://github.com/tornadoweb/tornado
    commit: a5ecfab15e52202a46d34638aad93cddca86d87b
    paths: ["*.py"]
