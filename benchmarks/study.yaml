# The benchmarks' data. Each model has its default settings, which are the paper's.
study: bench
borrows: quick
only: [github, gcj, ojclone, oj]
corpus: {projects: [cassandra, presto]}
embeddings:
  none: {method: random}
tasks:
  authorship: {encoding: {max_tokens: 1000}}
  classification: {encoding: {max_tokens: 256}}
  comments: {max_output: 30, encoding: {max_words: 30}}
naming:
  embeddings:
    random: {method: random}
  datasets:
    presto: {reader: method_names, project: presto}
