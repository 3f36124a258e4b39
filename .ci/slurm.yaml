# The study of .ci/slurm. It has long runs, both groups, and a cell whose short runs share a job.
study: small
seeds: [1, 2]
deterministic: true
checkpoint_seconds: 0
resamples: 100
sources:
  sample: {generated: 1}
corpus:
  projects: [sample/corpus/alpha]
embeddings:
  word2vec: {method: word2vec, dim: 16}
tasks:
  classification: {epochs: 60, batch_size: 32, filters: 16}
controls: {tfidf: [], metrics: []}
datasets:
  oj: {reader: class_folders, folder: sample/programs/poj}
  ant:
    reader: promise
    train_labels: sample/defects/ant-1.5.csv
    train_code: sample/defects/ant-1.5.zip
    test_labels: sample/defects/ant-1.6.csv
    test_code: sample/defects/ant-1.6.tar.gz
resources:
  default: {mem_mb: 2000, runtime: 20}
  ceiling: {mem_mb: 3000, runtime: 30}
