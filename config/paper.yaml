# The papers' own data and settings, for a GPU or a cluster. docs/cluster.md says how to run it.
# A setting that is not named here has its default, which follows the paper.
study: paper
# The datasets that are the same as in `quick`, and their sources.
borrows: quick

notes:
  gcj: The original draw of authors had no seed, so these are other authors.
  logging: Logging examples are derived from source, since the paper's own are not public.
  defects: The paper does not state its class weights for defects; ours are balanced.
  cubert: CuBERT is a third party's conversion of a later release than the paper's.

seeds: [1, 2, 3]
device: cuda
threads: {extract: 4, embedding: 4}

resources:
  default: {mem_mb: 16000, runtime: 120}
  short: {mem_mb: 8000, runtime: 10}
  dataset: {mem_mb: 32000}
  summary: {mem_mb: 32000}
  comments: {runtime: 360}
  code2vec: {mem_mb: 32000, runtime: 240}
  awd_lstm: {runtime: 720}

corpus:
  projects:
    - java-small/java-small/training/cassandra
    - java-small/java-small/training/elasticsearch
    - java-small/java-small/training/gradle
    - java-small/java-small/training/hibernate-orm
    - java-small/java-small/training/intellij-community
    - java-small/java-small/training/liferay-portal
    - java-small/java-small/training/presto
    - java-small/java-small/training/spring-framework
    - java-small/java-small/training/wildfly

embeddings:
  none: {title: None, method: random}
  word2vec: {title: Word2vec, method: word2vec, tables: [3, 4]}
  glove: {title: GloVe, method: glove}
  fasttext: {title: fastText, method: fasttext}
  code2vec: {title: code2vec, method: code2vec, held_out: java-small/java-small/test}
  structexvec: {title: StrucTexVec, method: word2vec, min_count: 1, start_from: structexvec_notext, tables: [3, 4]}
  codebert: {title: CodeBERT, method: transformer, model: microsoft/codebert-base}
  cubert:
    title: CuBERT
    method: cubert
    model: claudios/cubert-20210711-Java-1024
    vocabulary: cubert-vocabulary/github_java_deduplicated_vocabulary.txt
  structexvec_notext: {title: StrucTexVec-text, method: path_skipgram, tables: [4]}
  structexvec_nostruct: {title: StrucTexVec-structure, method: word2vec, min_count: 1, tables: [4]}
  shuffled:
    title: Shuffled Word2vec
    method: shuffled
    of: word2vec
    tables: []
    tasks: &cheap [classification, logging, defects]
  random768: {title: Random 768, method: random, dim: 768, tables: [], tasks: *cheap}

variants:
  sum: {task: defects, embeddings: [none, code2vec], settings: {composition: sum}, tuned: true}
  tfidf_mean: {task: defects, embeddings: [none, code2vec], settings: {composition: tfidf_mean}, tuned: true}
  tfidf_sum: {task: defects, embeddings: [none, code2vec], settings: {composition: tfidf_sum}, tuned: true}
  unweighted: {task: defects, embeddings: &few [none, word2vec, code2vec], settings: {class_weights: none}}
  scaled: {task: defects, embeddings: *few, settings: {scale: true}}
  compose: {task: defects, embeddings: [fasttext, codebert, cubert], settings: {unknown: compose}}
  low_rate: {task: classification, embeddings: *few, settings: {learning_rate: 0.001}}
  last_position: {task: authorship, embeddings: *few, settings: {pooling: last}}
  by_function: {task: clones, embeddings: *few, options: {split_by: function}}
  no_duplicates: {task: comments, embeddings: [none, word2vec], options: {duplicates: drop}}

datasets:
  github: {title: GitHub, reader: deepcom, folder: deepcom, split: files, held_out: 5000}
  gcj: {title: Google Code Jam, reader: code_jam_tables, folder: gcj}
  bcb:
    title: BCB
    reader: bigclonebench
    pairs: astnn/clone/data/java/bcb_pair_ids.pkl
    functions: astnn/clone/data/java/bcb_funcs_all.tsv
  ojclone:
    title: OJClone
    reader: ojclone
    pairs: astnn/clone/data/c/oj_clone_ids.pkl
    programs: astnn/clone/data/c/programs.pkl

naming:
  notes:
    corpus: The paper does not name its corpora's projects. Ours are cut to the smallest of the four.
  seeds: [1, 2, 3, 4, 5]
  corpora:
    c:
      language: c
      projects:
        [c-darwin-xnu, c-radare2, c-systeminformer, c-zfs, c-freerdp, c-imagemagick, c-raylib, c-sdl, c-micropython,
         c-vim, c-netdata, c-hashcat, c-libgit2, c-git, c-obs-studio, c-softethervpn, c-redis, c-h2o, c-nginx,
         c-curl, c-mpv, c-citus, c-rufus, c-zstd, c-handbrake, c-timescaledb, c-openvpn, c-libuv, c-tmux,
         c-libevent, c-memcached]
    java:
      language: java
      projects:
        [java-netty, java-dubbo, java-rocketmq, java-rxjava, java-gson]
      fill: [java-github/java_projects.tar.gz]
      # The task projects, and WildFly's earlier name.
      without: [cassandra, elasticsearch, gradle, hadoop, hibernate, intellij, liferay, presto, spring, wildfly, jboss]
    python:
      language: python
      projects:
        [python-ansible, python-sympy, python-diffusers, python-saleor, python-calibre, python-localstack,
         python-sqlalchemy, python-scipy, python-jax, python-statsmodels, python-numba, python-colossalai,
         python-numpy, python-synapse, python-yt-dlp, python-wagtail, python-keras, python-netbox, python-dask,
         python-fairseq, python-deepspeed, python-networkx, python-mypy, python-pytorch-image-models,
         python-tensor2tensor, python-pytorch-lightning, python-nltk, python-celery, python-mitmproxy, python-kivy,
         python-pytest, python-scrapy, python-tornado]
    english:
      language: text
      projects: [wikitext-103-a/train-00000-of-00002.parquet, wikitext-103-b/train-00001-of-00002.parquet]
  embeddings:
    random: {title: Random, method: random}
    c: {title: C, method: awd_lstm, corpus: c}
    java: {title: Java, method: awd_lstm, corpus: java}
    python: {title: Python, method: awd_lstm, corpus: python}
    english: {title: English, method: awd_lstm, corpus: english}
  datasets:
    cassandra: {reader: codeattention, folder: codeattention, name: cassandra}
    elasticsearch: {reader: codeattention, folder: codeattention, name: elasticsearch}
    gradle: {reader: codeattention, folder: codeattention, name: gradle}
    hadoop-common: {reader: codeattention, folder: codeattention, name: hadoop-common}
    hibernate-orm: {reader: codeattention, folder: codeattention, name: hibernate-orm}
    intellij-community: {reader: codeattention, folder: codeattention, name: intellij-community}
    liferay-portal: {reader: codeattention, folder: codeattention, name: liferay-portal}
    presto: {reader: codeattention, folder: codeattention, name: presto}
    spring-framework: {reader: codeattention, folder: codeattention, name: spring-framework}
    wildfly: {reader: codeattention, folder: codeattention, name: wildfly}

sources:
  java-small:
    url: https://s3.amazonaws.com/code2seq/datasets/java-small.tar.gz
    unpack: true
  deepcom:
    git: https://github.com/xing-hu/DeepCom
    commit: 148ddf72627870e5be39cb7c1516b4af6f952216
    paths: ["data.7z"]
    unpack: true
  gcj:
    git: https://github.com/Jur1cek/gcj-dataset
    commit: feaedba78967c4a6862c9f861a6bc0983914bd97
    paths: ["gcj200[89].csv.tar.bz2", "gcj201[0-7].csv.tar.bz2"]
    unpack: true
  astnn:
    git: https://github.com/zhangj111/astnn
    commit: 55f3dd594895febdbadde474d3162f0480659b57
    paths: ["/clone/data/**"]
  codeattention:
    url: http://groups.inf.ed.ac.uk/cup/codeattention/dataset.zip
    sha1: a4d587a97617b79c990f1d4aa2f9159ed8c0cc9b
    unpack: true
  java-github:
    url: https://groups.inf.ed.ac.uk/cup/javaGithub/java_projects.tar.gz
  wikitext-103-a:
    url: https://huggingface.co/datasets/Salesforce/wikitext/resolve/main/wikitext-103-v1/train-00000-of-00002.parquet
  wikitext-103-b:
    url: https://huggingface.co/datasets/Salesforce/wikitext/resolve/main/wikitext-103-v1/train-00001-of-00002.parquet
  c-darwin-xnu:
    git: https://github.com/apple/darwin-xnu
    commit: 2ff845c2e033bd0ff64b5b6aa6063a1f8f65aa32
    paths: ["*.c", "*.h"]
  c-radare2:
    git: https://github.com/radareorg/radare2
    commit: 4eb49d5ad8c99eaecc8850a2f10bad407067c898
    paths: ["*.c", "*.h"]
  c-systeminformer:
    git: https://github.com/winsiderss/systeminformer
    commit: 81faa3a22714d87122663de4ad2f134d59977368
    paths: ["*.c", "*.h"]
  c-zfs:
    git: https://github.com/openzfs/zfs
    commit: baa50314567afd986a00838f0fa65fdacbd12daf
    paths: ["*.c", "*.h"]
  c-freerdp:
    git: https://github.com/FreeRDP/FreeRDP
    commit: 4ae5b6c25452211f01f370d3e6e481553e72778a
    paths: ["*.c", "*.h"]
  c-imagemagick:
    git: https://github.com/ImageMagick/ImageMagick
    commit: 18ae55523a3b901081fa21cce7ca559ee81b7276
    paths: ["*.c", "*.h"]
  c-raylib:
    git: https://github.com/raysan5/raylib
    commit: c1ab645ca298a2801097931d1079b10ff7eb9df8
    paths: ["*.c", "*.h"]
  c-sdl:
    git: https://github.com/libsdl-org/SDL
    commit: c98c4fbff6d8f3016a3ce6685bf8f43433c3efcc
    paths: ["*.c", "*.h"]
  c-micropython:
    git: https://github.com/micropython/micropython
    commit: f212bbe837489f297c9d25d608bdb7b8c3da988d
    paths: ["*.c", "*.h"]
  c-vim:
    git: https://github.com/vim/vim
    commit: b4ddc6c11e95cef4b372e239871fae1c8d4f72b6
    paths: ["*.c", "*.h"]
  c-netdata:
    git: https://github.com/netdata/netdata
    commit: 48d3b0ba5dc1c14e2a114924ce9e406ee47de3de
    paths: ["*.c", "*.h"]
  c-hashcat:
    git: https://github.com/hashcat/hashcat
    commit: e5b302363654cf4717dbe5bbe417504fc5d0ca72
    paths: ["*.c", "*.h"]
  c-libgit2:
    git: https://github.com/libgit2/libgit2
    commit: 338e6fb681369ff0537719095e22ce9dc602dbf0
    paths: ["*.c", "*.h"]
  c-obs-studio:
    git: https://github.com/obsproject/obs-studio
    commit: 144599fbff18e348652ccadfc3ca08794a03d970
    paths: ["*.c", "*.h"]
  c-softethervpn:
    git: https://github.com/SoftEtherVPN/SoftEtherVPN
    commit: 5d1ce1a2cd3e3681ff60f52db42a1b98280e0162
    paths: ["*.c", "*.h"]
  c-redis:
    git: https://github.com/redis/redis
    commit: 74b289a0e12f9f65a6daeec6a66cadc76792f644
    paths: ["*.c", "*.h"]
  c-h2o:
    git: https://github.com/h2o/h2o
    commit: 7359e98d78d018a35f5da7523feac69f64eddb4b
    paths: ["*.c", "*.h"]
  c-mpv:
    git: https://github.com/mpv-player/mpv
    commit: a0fba7be57f3822d967b04f0f6b6d6341e7516e7
    paths: ["*.c", "*.h"]
  c-citus:
    git: https://github.com/citusdata/citus
    commit: ad266a2c0a3c9bdab1426ed33d1bc2d9a7d74f45
    paths: ["*.c", "*.h"]
  c-rufus:
    git: https://github.com/pbatard/rufus
    commit: 9a32dba290d3b4eacda54bbccb38fa5b2b9ccdba
    paths: ["*.c", "*.h"]
  c-zstd:
    git: https://github.com/facebook/zstd
    commit: 794ea1b0afca0f020f4e57b6732332231fb23c70
    paths: ["*.c", "*.h"]
  c-handbrake:
    git: https://github.com/HandBrake/HandBrake
    commit: e117cfe7fca37abeec59ea4201e5d93ed7477746
    paths: ["*.c", "*.h"]
  c-timescaledb:
    git: https://github.com/timescale/timescaledb
    commit: b359d26de186ea43f93c28c08cd1b8c6449c91bd
    paths: ["*.c", "*.h"]
  c-openvpn:
    git: https://github.com/OpenVPN/openvpn
    commit: f588592ee6c6323b9674f470054e1638182c5b71
    paths: ["*.c", "*.h"]
  c-libevent:
    git: https://github.com/libevent/libevent
    commit: 5df3037d10556bfcb675bc73e516978b75fc7bc7
    paths: ["*.c", "*.h"]
  c-memcached:
    git: https://github.com/memcached/memcached
    commit: db6cc06efcd77ca6c74f568507159066d2104349
    paths: ["*.c", "*.h"]
  java-dubbo:
    git: https://github.com/apache/dubbo
    commit: 8a01c60ac577e0f1defb52d0ee1031347bf7b4a5
    paths: ["*.java"]
  java-rocketmq:
    git: https://github.com/apache/rocketmq
    commit: 2baaf044ea9b12a73a89433242b7b7c56a1b89c2
    paths: ["*.java"]
  python-ansible:
    git: https://github.com/ansible/ansible
    commit: 2685efe544c500bc5b2e3cbb0d7d594b7c81273b
    paths: ["*.py"]
  python-sympy:
    git: https://github.com/sympy/sympy
    commit: b4ce69ad5d40e4e545614b6c76ca9b0be0b98f0b
    paths: ["*.py"]
  python-diffusers:
    git: https://github.com/huggingface/diffusers
    commit: 0f252be0ed42006c125ef4429156cb13ae6c1d60
    paths: ["*.py"]
  python-saleor:
    git: https://github.com/saleor/saleor
    commit: c3d35671c10374eecdce6612bbcb110ad36ae127
    paths: ["*.py"]
  python-calibre:
    git: https://github.com/kovidgoyal/calibre
    commit: 0f3a1d6ff3b7a0094312aa2d4624e6f0a3ad09fe
    paths: ["*.py"]
  python-localstack:
    git: https://github.com/localstack/localstack
    commit: 82de91e30b0185a6792dd5047168b29d69bbb1f9
    paths: ["*.py"]
  python-sqlalchemy:
    git: https://github.com/sqlalchemy/sqlalchemy
    commit: 66e31814644bad95c8cda853f03088f59be0053d
    paths: ["*.py"]
  python-scipy:
    git: https://github.com/scipy/scipy
    commit: 92d2a8592782ee19a1161d0bf3fc2241ba78bb63
    paths: ["*.py"]
  python-jax:
    git: https://github.com/jax-ml/jax
    commit: 81991d87c8608d07f9752940375092aa4fb9610e
    paths: ["*.py"]
  python-statsmodels:
    git: https://github.com/statsmodels/statsmodels
    commit: 054a626210d919ebdd6296fa6b8d895f767bd544
    paths: ["*.py"]
  python-numba:
    git: https://github.com/numba/numba
    commit: 1e70d8ceba56a135e046e32e1e7ad2fcd22fd8ab
    paths: ["*.py"]
  python-colossalai:
    git: https://github.com/hpcaitech/ColossalAI
    commit: d322ff8cd9bf81d5d85bc7ef9c910184cd9e2057
    paths: ["*.py"]
  python-numpy:
    git: https://github.com/numpy/numpy
    commit: 98464cc0cbc1f211482a0756ded305bed1599f18
    paths: ["*.py"]
  python-synapse:
    git: https://github.com/matrix-org/synapse
    commit: 15733b0931ceaa72cf4175c44fe58128fa273bac
    paths: ["*.py"]
  python-wagtail:
    git: https://github.com/wagtail/wagtail
    commit: cf8c53ea06a1dea16fee8c2ca1cf76aa37e5e322
    paths: ["*.py"]
  python-keras:
    git: https://github.com/keras-team/keras
    commit: 7004f526cfd0933f407f1b4f530b865079aa9bef
    paths: ["*.py"]
  python-netbox:
    git: https://github.com/netbox-community/netbox
    commit: d8822c8bca10bc3d9b1556e1602d7765fc0763d6
    paths: ["*.py"]
  python-fairseq:
    git: https://github.com/facebookresearch/fairseq
    commit: 4a388e64cd646ed7d7ad8de8fae55df2b8eea91d
    paths: ["*.py"]
  python-deepspeed:
    git: https://github.com/deepspeedai/DeepSpeed
    commit: 047a7599d24622dfb37fa5e5a32c671b1bb44233
    paths: ["*.py"]
  python-pytorch-image-models:
    git: https://github.com/huggingface/pytorch-image-models
    commit: d08d5a039222684f3173af23c146099c4ed7084b
    paths: ["*.py"]
  python-tensor2tensor:
    git: https://github.com/tensorflow/tensor2tensor
    commit: 15ea434070b341e36b356ff7224ba7d247cac8a4
    paths: ["*.py"]
  python-pytorch-lightning:
    git: https://github.com/Lightning-AI/pytorch-lightning
    commit: 58b89edb7ae6d7e5fd02f9f908efecf0cab0205d
    paths: ["*.py"]
  python-nltk:
    git: https://github.com/nltk/nltk
    commit: 63a63b1a7793aceceb1efc23bc1fd87e7095f9d5
    paths: ["*.py"]
  python-mitmproxy:
    git: https://github.com/mitmproxy/mitmproxy
    commit: 76f61de4d834b1558b768ae61b90eed9e04c38a4
    paths: ["*.py"]
  python-kivy:
    git: https://github.com/kivy/kivy
    commit: 20d74dcd30f143abbd1aa94c76bafc5bd934d5bd
    paths: ["*.py"]
