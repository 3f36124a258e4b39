# The registry of embedding methods. Each key of `kinds` names a module of codevecs.embeddings.
#   reads:   `text` (the corpus's tokens), `triples`, or neither
#   context: what the method learns from, for Table 5
#   neural:  it can use a GPU
# A setting that `varies` between the paper's own columns is not reported as a departure from it.
# A setting with `format: source` names a source, and one with `format: embedding` another embedding.
shared:
  - &count {type: integer, minimum: 1}
  - &rate {type: number, exclusiveMinimum: 0}
  - &share {type: number, minimum: 0, exclusiveMaximum: 1}
  - &basics
    dim: {<<: *count, default: 128}
    seed: {type: integer, minimum: 0, default: 1}
  - &skipgram
    <<: *basics
    epochs: {<<: *count, default: 5}
    window: {<<: *count, default: 5}
    negative: {<<: *count, default: 5}
    min_count: {<<: *count, default: 5, varies: true}
    learning_rate: {<<: *rate, default: 0.025}
    subsample: {type: number, minimum: 0, default: 0.001}
  - &checkpoint
    model: {type: string, description: A Hugging Face id or a local folder.}
    folder: {type: string, format: source, description: A source that holds the model.}

kinds:
  random:
    description: No file. Each cell draws its own rows, as the task's `random_range` says.
    properties:
      dim: {<<: *count, default: 128}
  shuffled:
    description: Another embedding's rows, dealt out to its tokens at random. It keeps their scale and not their meaning.
    required: [of]
    properties:
      of: {type: string, format: embedding}
      seed: {type: integer, minimum: 0, default: 1}
  word2vec:
    reads: text
    context: text
    properties:
      <<: *skipgram
      start_from: {type: string, format: embedding}
  fasttext:
    reads: text
    context: text
    properties:
      <<: *skipgram
      min_ngram: {<<: *count, default: 3}
      max_ngram: {<<: *count, default: 6}
      buckets: {<<: *count, default: 2000000}
  glove:
    reads: text
    context: text
    properties:
      <<: *basics
      epochs: {<<: *count, default: 5}
      window: {<<: *count, default: 5}
      min_count: {<<: *count, default: 1}
      learning_rate: {<<: *rate, default: 0.05}
      x_max: {<<: *rate, default: 100}
      alpha: {<<: *rate, default: 0.75}
  path_skipgram:
    reads: triples
    context: structure
    properties:
      <<: *basics
      path_dim: {<<: *count, default: 50}
      epochs: {<<: *count, default: 10}
      negative: {<<: *count, default: 4}
      learning_rate: {<<: *rate, default: 0.015}
      subsample: {type: number, minimum: 0, default: 0.0001}
  code2vec:
    reads: triples
    context: structure
    neural: true
    required: [held_out]
    properties:
      <<: *basics
      held_out: {type: string, format: project, description: The project on which name prediction is scored.}
      epochs: {<<: *count, default: 20}
      batch_size: {<<: *count, default: 1024}
      optimiser: {enum: [adam, adamax, sgd], default: adam}
      learning_rate: {<<: *rate, default: 0.001}
      dropout: {<<: *share, default: 0.25}
      contexts: {<<: *count, default: 200, description: Drawn from a method's paths at each step.}
      max_paths: {<<: *count, default: 911417}
      max_names: {<<: *count, default: 261245}
  awd_lstm:
    reads: text
    context: text
    neural: true
    properties:
      <<: *basics
      hidden: {<<: *count, default: 512}
      layers: {<<: *count, default: 3}
      min_count: {<<: *count, default: 3}
      max_vocabulary: {<<: *count, default: 150000}
      epochs: {<<: *count, default: 8000}
      patience: {<<: *count, default: 5, description: Epochs without a better validation loss that end training.}
      average_after: {<<: *count, default: 5, description: The interval of the trigger for averaged SGD.}
      batch_size: {<<: *count, default: 80}
      window: {<<: *count, default: 70, description: The usual number of steps that are differentiated together.}
      optimiser: {enum: [sgd, adam], default: sgd}
      learning_rate: {<<: *rate, default: 30}
      weight_decay: {type: number, minimum: 0, default: 0.0000012}
      clip: {<<: *rate, default: 0.25}
      word_dropout: {<<: *share, default: 0.1}
      input_dropout: {<<: *share, default: 0.65}
      hidden_dropout: {<<: *share, default: 0.3}
      output_dropout: {<<: *share, default: 0.4}
      weight_dropout: {<<: *share, default: 0.5}
      activation_penalty: {type: number, minimum: 0, default: 2}
      change_penalty: {type: number, minimum: 0, default: 1}
  file:
    description: Vectors in word2vec's text or binary format, or GloVe's, compressed or not.
    required: [path]
    properties:
      path: {type: string, format: source}
      gensim: {type: boolean, default: false, description: "The file is gensim's own, a pickle, and you trust it."}
  transformer:
    description: The input embeddings of an encoder that has a Hugging Face tokeniser, such as CodeBERT.
    oneOf: [required: [model], required: [folder]]
    properties: *checkpoint
  cubert:
    required: [vocabulary]
    oneOf: [required: [model], required: [folder]]
    properties:
      <<: *checkpoint
      vocabulary: {type: string, format: source, description: A tensor2tensor subword vocabulary.}
