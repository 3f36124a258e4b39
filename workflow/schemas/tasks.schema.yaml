# The registry of tasks, in the tables' order. Each key of `kinds` names a module of codevecs.tasks,
# and `view` a module of codevecs.datasets.views. Cells of a task that is not `neural` are short, and use no GPU.
shared:
  - &count {type: integer, minimum: 1}
  - &limit {type: integer, minimum: 0, description: 0 lifts the limit.}
  - &rate {type: number, exclusiveMinimum: 0}
  - &share {type: number, minimum: 0, exclusiveMaximum: 1}
  - &optimiser {enum: [adam, adamax, sgd]}
  - &weights {enum: [balanced, none]}
  - &encoding {type: object, additionalProperties: false, default: {}}
  - &range {type: number, minimum: 0, description: "`none` starts from U(-r, r), or from N(0, 1) if r is 0."}
  - &lookup
    unknown: {enum: [random, compose], default: random, description: The row of a token that has no entry.}
    random_range: {<<: *range, default: 0}
  - &neural
    <<: *lookup
    epochs: {<<: *count, default: 50}
    batch_size: {<<: *count, default: 64}
    optimiser: {<<: *optimiser, default: adam}
    dropout: {<<: *share, default: 0.5}
  - &cnn
    <<: *neural
    random_range: {<<: *range, default: 0.25}
    learning_rate: {<<: *rate, default: 0.01}
    widths: {type: array, items: *count, minItems: 1, default: [3, 4, 5]}
    filters: {<<: *count, default: 100}
    max_norm: {<<: *rate, default: 3, description: Of each class's output weights.}
    class_weights: {<<: *weights, default: none}
    encoding:
      <<: *encoding
      properties:
        max_tokens: {<<: *limit, default: 1000}
        min_count: {<<: *count, default: 2}
        max_vocabulary: {<<: *limit, default: 50000}

kinds:
  comments:
    title: Code comment generation
    view: traversal
    metric: bleu
    properties:
      <<: *neural
      random_range: {<<: *range, default: 0.1}
      optimiser: {<<: *optimiser, default: sgd}
      learning_rate: {<<: *rate, default: 0.5}
      clip: {<<: *rate, default: 5}
      decay: {<<: *rate, default: 0.5, description: Multiplies the learning rate.}
      decay_from: {<<: *count, default: 10, description: The first epoch at a lower rate.}
      decay_every: {<<: *count, default: 2}
      hidden: {<<: *count, default: 500}
      layers: {<<: *count, default: 2}
      beam: {<<: *count, default: 5}
      max_output: {<<: *count, default: 100}
      encoding:
        <<: *encoding
        properties:
          max_tokens: {<<: *limit, default: 400}
          max_words: {<<: *limit, default: 400, description: Of a training target. References are never cut.}
          min_count: {<<: *count, default: 1}
          max_vocabulary: {<<: *limit, default: 30000}
  authorship:
    title: Code authorship identification
    view: tokens
    metric: accuracy
    properties:
      <<: *neural
      learning_rate: {<<: *rate, default: 0.005}
      weight_decay: {type: number, minimum: 0, default: 0.0001}
      clip: {<<: *rate, default: 0.25}
      decay: {<<: *rate, default: 0.1}
      decay_from: {<<: *count, default: 8}
      decay_every: {<<: *count, default: 8}
      embedding_dropout: {<<: *share, default: 0.6}
      hidden: {<<: *count, default: 128}
      layers: {<<: *count, default: 2}
      pooling: {enum: [max, last], default: max}
      encoding:
        <<: *encoding
        properties:
          max_tokens: {<<: *limit, default: 0}
          min_count: {<<: *count, default: 5}
          max_vocabulary: {<<: *limit, default: 0}
  clones:
    title: Code clone detection
    view: statements
    metric: f1
    properties:
      <<: *lookup
      epochs: {<<: *count, default: 15}
      batch_size: {<<: *count, default: 128}
      optimiser: {<<: *optimiser, default: adamax}
      learning_rate: {<<: *rate, default: 0.002}
      statement_dim: {<<: *count, default: 128}
      hidden: {<<: *count, default: 100}
      encoding:
        <<: *encoding
        properties:
          max_statements: {<<: *limit, default: 0}
          min_count: {<<: *count, default: 3}
          max_vocabulary: {<<: *limit, default: 3000}
  classification:
    title: Source code classification
    view: tokens
    metric: accuracy
    properties: *cnn
  logging:
    title: Logging statement prediction
    view: tokens
    metric: balanced_accuracy
    properties:
      <<: *cnn
      class_weights: {<<: *weights, default: balanced}
  defects:
    title: Software defect prediction
    view: bag
    neural: false
    metric: f1
    properties:
      <<: *lookup
      composition: {enum: [mean, sum, tfidf_mean, tfidf_sum], default: mean}
      class_weights: {<<: *weights, default: balanced}
      scale: {type: boolean, default: false, description: Standardise each feature on the training release.}
      encoding: {<<: *encoding, properties: {}}
  naming:
    title: Method naming
    view: subtokens
    metric: name_f1
    properties:
      <<: *lookup
      random_scale: {<<: *rate, default: 0.1, description: Multiplies the rows of a random column.}
      epochs: {<<: *count, default: 25}
      batch_size: {<<: *count, default: 500}
      optimiser: {enum: [rmsprop, adam], default: rmsprop}
      learning_rate: {<<: *rate, default: 0.000891}
      clip_value: {<<: *rate, default: 0.75, description: Of each element of the gradient.}
      dropout: {<<: *share, default: 0.4}
      filters: {type: array, items: *count, minItems: 2, maxItems: 2, default: [32, 16]}
      widths: {type: array, items: *count, minItems: 3, maxItems: 3, default: [18, 19, 2]}
      beam: {<<: *count, default: 15}
      max_output: {<<: *count, default: 7}
      encoding:
        <<: *encoding
        properties:
          max_tokens: {<<: *limit, default: 0}
          min_count: {<<: *count, default: 5}
