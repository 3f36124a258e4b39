# `make settings` generates this file from the classes that declare the settings.
$schema: https://json-schema.org/draft/2020-12/schema
kinds:
  awd_lstm:
    $ref: '#/$defs/AwdLstm'
  code2vec:
    $ref: '#/$defs/Code2vec'
  cubert:
    $ref: '#/$defs/Cubert'
  encoder:
    $ref: '#/$defs/Encoder'
  fasttext:
    $ref: '#/$defs/FastText'
  file:
    $ref: '#/$defs/File'
  glove:
    $ref: '#/$defs/Glove'
  noise:
    $ref: '#/$defs/Noise'
  path_skipgram:
    $ref: '#/$defs/PathSkipGram'
  random:
    $ref: '#/$defs/Random'
  shuffled:
    $ref: '#/$defs/Shuffled'
  transformer:
    $ref: '#/$defs/Transformer'
  word2vec:
    $ref: '#/$defs/Word2vec'
$defs:
  AwdLstm:
    additionalProperties: false
    description: The input embeddings of an AWD-LSTM language model that is trained on the corpus's text.
    properties:
      dim:
        default: 128
        description: The width of a vector, and of the last LSTM layer.
        minimum: 1
        title: Dim
        type: integer
      seed:
        default: 1
        description: The seed of the starting weights, the dropout and the windows' lengths.
        minimum: 0
        title: Seed
        type: integer
      hidden:
        default: 512
        description: The width of each LSTM layer but the last.
        minimum: 1
        title: Hidden
        type: integer
      layers:
        default: 3
        description: The number of LSTM layers.
        minimum: 1
        title: Layers
        type: integer
      min_count:
        default: 3
        description: Tokens that occur less often than this are read as unknown.
        minimum: 1
        title: Min Count
        type: integer
      max_vocabulary:
        default: 150000
        description: At most this many of the commonest tokens get a vector.
        minimum: 1
        title: Max Vocabulary
        type: integer
      epochs:
        default: 8000
        description: The most passes over the text.
        minimum: 1
        title: Epochs
        type: integer
      patience:
        default: 5
        description: Training ends after this many epochs of averaged SGD without a better validation loss.
        minimum: 1
        title: Patience
        type: integer
      average_after:
        default: 5
        description: Averaged SGD starts once the validation loss is no better than one that is more than this many epochs
          old.
        minimum: 1
        title: Average After
        type: integer
      batch_size:
        default: 80
        description: The number of stretches of the text that are read side by side.
        minimum: 1
        title: Batch Size
        type: integer
      window:
        default: 70
        description: The usual number of steps that are differentiated together.
        minimum: 1
        title: Window
        type: integer
      optimiser:
        default: sgd
        description: The update rule.
        enum:
        - sgd
        - adam
        title: Optimiser
        type: string
      learning_rate:
        default: 30
        description: The learning rate of a window of the usual length. It is scaled by each window's length.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      weight_decay:
        default: 1.2e-06
        description: The L2 penalty on all weights.
        minimum: 0
        title: Weight Decay
        type: number
      clip:
        default: 0.25
        description: The largest norm of the gradient.
        exclusiveMinimum: 0
        title: Clip
        type: number
      word_dropout:
        default: 0.1
        description: Dropout of whole rows of the embedding.
        exclusiveMaximum: 1
        minimum: 0
        title: Word Dropout
        type: number
      input_dropout:
        default: 0.65
        description: Dropout of the first layer's input, with one mask for all steps of a window.
        exclusiveMaximum: 1
        minimum: 0
        title: Input Dropout
        type: number
      hidden_dropout:
        default: 0.3
        description: Dropout between layers, with one mask for all steps of a window.
        exclusiveMaximum: 1
        minimum: 0
        title: Hidden Dropout
        type: number
      output_dropout:
        default: 0.4
        description: Dropout of the last layer's output, with one mask for all steps of a window.
        exclusiveMaximum: 1
        minimum: 0
        title: Output Dropout
        type: number
      weight_dropout:
        default: 0.5
        description: Dropout of the hidden-to-hidden weights (DropConnect).
        exclusiveMaximum: 1
        minimum: 0
        title: Weight Dropout
        type: number
      activation_penalty:
        default: 2
        description: The weight of the L2 penalty on the last layer's output (AR).
        minimum: 0
        title: Activation Penalty
        type: number
      change_penalty:
        default: 1
        description: The weight of the L2 penalty on the change in that output from step to step (TAR).
        minimum: 0
        title: Change Penalty
        type: number
    title: AwdLstm
    type: object
  Code2vec:
    additionalProperties: false
    description: The token vectors of a network that predicts a method's name by attention over its syntax tree's paths.
    properties:
      dim:
        default: 128
        description: The width of a token's vector, and of a path's.
        minimum: 1
        title: Dim
        type: integer
      seed:
        default: 1
        description: The seed of the starting weights, the dropout, the batches and the draws of contexts.
        minimum: 0
        title: Seed
        type: integer
      held_out:
        description: The project on which name prediction is scored.
        title: Held Out
        type: string
      epochs:
        default: 20
        description: Passes over the corpus's methods.
        minimum: 1
        title: Epochs
        type: integer
      batch_size:
        default: 1024
        description: Methods in each step.
        minimum: 1
        title: Batch Size
        type: integer
      optimiser:
        default: adam
        description: The update rule.
        enum:
        - adam
        - adamax
        - sgd
        title: Optimiser
        type: string
      learning_rate:
        default: 0.001
        description: The optimiser's learning rate.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      dropout:
        default: 0.25
        description: Dropout of the contexts' vectors.
        exclusiveMaximum: 1
        minimum: 0
        title: Dropout
        type: number
      contexts:
        default: 200
        description: At most this many of a method's paths are drawn at each step.
        minimum: 1
        title: Contexts
        type: integer
      max_paths:
        default: 911417
        description: This many of the commonest paths get a vector of their own. The rest share one.
        minimum: 1
        title: Max Paths
        type: integer
      max_names:
        default: 261245
        description: This many of the commonest names are predicted. A method with another name is not trained on.
        minimum: 1
        title: Max Names
        type: integer
    required:
    - held_out
    title: Code2vec
    type: object
  Cubert:
    additionalProperties: false
    description: The input embeddings of CuBERT, whose vocabulary is a file apart from the model.
    properties:
      model:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A Hugging Face id or a local folder. Give either this or `folder`.
        title: Model
      folder:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A source that holds the model.
        title: Folder
      revision:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The commit, tag or branch of `model` on Hugging Face. Without it, the newest at the time of the download.
        title: Revision
      vocabulary:
        description: A tensor2tensor subword vocabulary, of the same release as the model.
        title: Vocabulary
        type: string
    required:
    - vocabulary
    title: Cubert
    type: object
  Encoder:
    additionalProperties: false
    description: A model's output for a whole text, with its own pooling and prompts, or else the mean of its last layer.
    properties:
      model:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A Hugging Face id or a local folder. Give either this or `folder`.
        title: Model
      folder:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A source that holds the model.
        title: Folder
      revision:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The commit, tag or branch of `model` on Hugging Face. Without it, the newest at the time of the download.
        title: Revision
      max_tokens:
        default: 512
        description: A text is cut after this many of the model's tokens, or at the model's own limit if that is lower.
        minimum: 1
        title: Max Tokens
        type: integer
      query_prompt:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: What is put before each query or name. The default is the model's own, if it has one.
        title: Query Prompt
      code_prompt:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The same for code.
        title: Code Prompt
      precision:
        default: float32
        description: The number format of the model's weights.
        enum:
        - float32
        - bfloat16
        title: Precision
        type: string
    title: Encoder
    type: object
  FastText:
    additionalProperties: false
    description: 'gensim''s fastText: a skip-gram in which a token''s vector includes those of its character n-grams.'
    properties:
      dim:
        default: 128
        description: The width of a vector.
        minimum: 1
        title: Dim
        type: integer
      seed:
        default: 1
        description: The seed of the starting vectors and of the sampling.
        minimum: 0
        title: Seed
        type: integer
      epochs:
        default: 5
        description: Passes over the corpus.
        minimum: 1
        title: Epochs
        type: integer
      window:
        default: 5
        description: The greatest distance between a token and a token that it predicts.
        minimum: 1
        title: Window
        type: integer
      negative:
        default: 5
        description: Negative samples for each pair of tokens.
        minimum: 1
        title: Negative
        type: integer
      min_count:
        default: 5
        description: Tokens that occur less often than this are left out.
        minimum: 1
        title: Min Count
        type: integer
      learning_rate:
        default: 0.025
        description: The starting learning rate, which falls linearly to nearly 0.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      subsample:
        default: 0.001
        description: Tokens whose share of the corpus is well above this are skipped at random. 0 skips none.
        minimum: 0
        title: Subsample
        type: number
      min_ngram:
        default: 3
        description: The length of the shortest n-grams.
        minimum: 1
        title: Min Ngram
        type: integer
      max_ngram:
        default: 6
        description: The length of the longest n-grams.
        minimum: 1
        title: Max Ngram
        type: integer
      buckets:
        default: 2000000
        description: The number of rows that the n-grams are hashed into.
        minimum: 1
        title: Buckets
        type: integer
    title: FastText
    type: object
  File:
    additionalProperties: false
    description: Vectors in word2vec's text or binary format, GloVe's, or a fastText model, compressed or not.
    properties:
      path:
        description: The vector file.
        title: Path
        type: string
      gensim:
        default: false
        description: The file is gensim's own, a pickle, and you trust it.
        title: Gensim
        type: boolean
    required:
    - path
    title: File
    type: object
  Glove:
    additionalProperties: false
    description: GloVe, with the Stanford program's update rule. A token's row is the sum of its word and context vectors.
    properties:
      dim:
        default: 128
        description: The width of a vector.
        minimum: 1
        title: Dim
        type: integer
      seed:
        default: 1
        description: The seed of the starting vectors and of the order of the co-occurrences.
        minimum: 0
        title: Seed
        type: integer
      epochs:
        default: 5
        description: Passes over the co-occurrences.
        minimum: 1
        title: Epochs
        type: integer
      window:
        default: 5
        description: The greatest distance at which two tokens co-occur.
        minimum: 1
        title: Window
        type: integer
      min_count:
        default: 1
        description: Tokens that occur less often than this are left out.
        minimum: 1
        title: Min Count
        type: integer
      learning_rate:
        default: 0.05
        description: AdaGrad's learning rate.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      x_max:
        default: 100
        description: The co-occurrence count from which a pair of tokens has full weight in the loss.
        exclusiveMinimum: 0
        title: X Max
        type: number
      alpha:
        default: 0.75
        description: A rarer pair's weight is its count over `x_max`, to this power.
        exclusiveMinimum: 0
        title: Alpha
        type: number
    title: Glove
    type: object
  Noise:
    additionalProperties: false
    description: Gaussian noise under another embedding's keys. It has that one's coverage, and no meaning.
    properties:
      like:
        description: The embedding whose keys it has.
        title: Like
        type: string
      dim:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The width. The default is that embedding's.
        title: Dim
      scale:
        default: 1
        description: The standard deviation.
        exclusiveMinimum: 0
        title: Scale
        type: number
      seed:
        default: 1
        description: The seed of the draw.
        minimum: 0
        title: Seed
        type: integer
    required:
    - like
    title: Noise
    type: object
  PathSkipGram:
    additionalProperties: false
    description: 'StrucTexVec''s first stage: a token and a path through the syntax tree predict the token at its other end.'
    properties:
      dim:
        default: 128
        description: The width of a token's vector.
        minimum: 1
        title: Dim
        type: integer
      seed:
        default: 1
        description: The seed of the starting vectors and of the sampling.
        minimum: 0
        title: Seed
        type: integer
      path_dim:
        default: 50
        description: The width of a path's vector.
        minimum: 1
        title: Path Dim
        type: integer
      epochs:
        default: 10
        description: Passes over the triples, each in both directions.
        minimum: 1
        title: Epochs
        type: integer
      negative:
        default: 4
        description: Negative samples for each triple.
        minimum: 1
        title: Negative
        type: integer
      learning_rate:
        default: 0.015
        description: The starting learning rate, which falls linearly to nearly 0.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      subsample:
        default: 0.0001
        description: Context tokens whose share of the triples is well above this are skipped at random. 0 skips none.
        minimum: 0
        title: Subsample
        type: number
    title: PathSkipGram
    type: object
  Random:
    additionalProperties: false
    description: No pre-training. Each run draws its own rows, as its task's `random_range` says.
    properties:
      dim:
        default: 128
        description: The width of a vector.
        minimum: 1
        title: Dim
        type: integer
    title: Random
    type: object
  Shuffled:
    additionalProperties: false
    description: Another embedding's rows, shuffled among tokens of like norm. Each token keeps its scale and not its meaning.
    properties:
      of:
        description: The embedding whose rows are shuffled.
        title: Of
        type: string
      seed:
        default: 1
        description: The seed of the permutation.
        minimum: 0
        title: Seed
        type: integer
    required:
    - of
    title: Shuffled
    type: object
  Transformer:
    additionalProperties: false
    description: The input embeddings of an encoder that has a Hugging Face tokeniser, such as CodeBERT.
    properties:
      model:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A Hugging Face id or a local folder. Give either this or `folder`.
        title: Model
      folder:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A source that holds the model.
        title: Folder
      revision:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The commit, tag or branch of `model` on Hugging Face. Without it, the newest at the time of the download.
        title: Revision
    title: Transformer
    type: object
  Word2vec:
    additionalProperties: false
    description: gensim's skip-gram. Started from the path skip-gram's vectors, it is StrucTexVec's second stage.
    properties:
      dim:
        default: 128
        description: The width of a vector.
        minimum: 1
        title: Dim
        type: integer
      seed:
        default: 1
        description: The seed of the starting vectors and of the sampling.
        minimum: 0
        title: Seed
        type: integer
      epochs:
        default: 5
        description: Passes over the corpus.
        minimum: 1
        title: Epochs
        type: integer
      window:
        default: 5
        description: The greatest distance between a token and a token that it predicts.
        minimum: 1
        title: Window
        type: integer
      negative:
        default: 5
        description: Negative samples for each pair of tokens.
        minimum: 1
        title: Negative
        type: integer
      min_count:
        default: 5
        description: Tokens that occur less often than this are left out.
        minimum: 1
        title: Min Count
        type: integer
      learning_rate:
        default: 0.025
        description: The starting learning rate, which falls linearly to nearly 0.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      subsample:
        default: 0.001
        description: Tokens whose share of the corpus is well above this are skipped at random. 0 skips none.
        minimum: 0
        title: Subsample
        type: number
      start_from:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: An embedding of the same width to start from. All of its tokens are kept, whatever `min_count` is.
        title: Start From
    title: Word2vec
    type: object
