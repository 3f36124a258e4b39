# `make settings` generates this file from the classes that declare the settings.
$schema: https://json-schema.org/draft/2020-12/schema
kinds:
  authorship:
    $ref: '#/$defs/Authorship'
  classification:
    $ref: '#/$defs/Classification'
  clones:
    $ref: '#/$defs/Clones'
  comments:
    $ref: '#/$defs/Comments'
  defects:
    $ref: '#/$defs/Defects'
  logging:
    $ref: '#/$defs/Logging'
  name_search:
    $ref: '#/$defs/NameSearch'
  naming:
    $ref: '#/$defs/Naming'
  retrieval:
    $ref: '#/$defs/Retrieval'
  search:
    $ref: '#/$defs/Search'
  similarity:
    $ref: '#/$defs/Similarity'
$defs:
  Authorship:
    additionalProperties: false
    description: A bidirectional LSTM names a program's author (Kang et al. 2019).
    properties:
      encoding:
        $ref: '#/$defs/Tokens'
        default:
          max_tokens: 0
          min_count: 5
          max_vocabulary: 0
        description: How the model sees a program.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
      epochs:
        default: 50
        description: The number of passes over the training examples.
        minimum: 1
        title: Epochs
        type: integer
      batch_size:
        default: 64
        description: The most examples in one training step.
        minimum: 1
        title: Batch Size
        type: integer
      optimiser:
        default: adam
        description: The rule that updates the weights.
        enum:
        - adam
        - adamax
        - sgd
        title: Optimiser
        type: string
      dropout:
        default: 0.5
        description: The dropout rate between the LSTM layers.
        exclusiveMaximum: 1
        minimum: 0
        title: Dropout
        type: number
      learning_rate:
        default: 0.005
        description: The learning rate at the start of training.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      weight_decay:
        default: 0.0001
        description: The L2 penalty on all weights but the token vectors.
        minimum: 0
        title: Weight Decay
        type: number
      clip:
        default: 0.25
        description: The largest norm of the gradient.
        exclusiveMinimum: 0
        title: Clip
        type: number
      decay:
        default: 0.1
        description: The factor by which each decay multiplies the learning rate.
        exclusiveMinimum: 0
        title: Decay
        type: number
      decay_from:
        default: 8
        description: The first epoch at a lower learning rate.
        minimum: 1
        title: Decay From
        type: integer
      decay_every:
        default: 8
        description: The number of epochs from one decay to the next.
        minimum: 1
        title: Decay Every
        type: integer
      embedding_dropout:
        default: 0.6
        description: The dropout rate on the token vectors.
        exclusiveMaximum: 1
        minimum: 0
        title: Embedding Dropout
        type: number
      hidden:
        default: 128
        description: The size of the LSTM's state in each direction.
        minimum: 1
        title: Hidden
        type: integer
      layers:
        default: 2
        description: The number of LSTM layers.
        minimum: 1
        title: Layers
        type: integer
      pooling:
        default: max
        description: A program's vector is the maximum of its states over time, or the state at its last token.
        enum:
        - max
        - last
        title: Pooling
        type: string
    title: Authorship
    type: object
  Bag:
    additionalProperties: false
    description: A program as all of its tokens, for a model that does not train their vectors.
    properties: {}
    title: Bag
    type: object
  Classification:
    additionalProperties: false
    description: Kim's (2014) CNN names the problem that a program solves.
    properties:
      encoding:
        $ref: '#/$defs/Tokens'
        default:
          max_tokens: 1000
          min_count: 2
          max_vocabulary: 50000
        description: How the model sees a program.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0.25
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
      epochs:
        default: 50
        description: The number of passes over the training examples.
        minimum: 1
        title: Epochs
        type: integer
      batch_size:
        default: 64
        description: The most examples in one training step.
        minimum: 1
        title: Batch Size
        type: integer
      optimiser:
        default: adam
        description: The rule that updates the weights.
        enum:
        - adam
        - adamax
        - sgd
        title: Optimiser
        type: string
      dropout:
        default: 0.5
        description: The dropout rate on the pooled features.
        exclusiveMaximum: 1
        minimum: 0
        title: Dropout
        type: number
      learning_rate:
        default: 0.01
        description: The learning rate at the start of training.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      widths:
        default:
        - 3
        - 4
        - 5
        description: The width of each convolution, in tokens.
        items:
          minimum: 1
          type: integer
        minItems: 1
        title: Widths
        type: array
      filters:
        default: 100
        description: The number of filters of each width.
        minimum: 1
        title: Filters
        type: integer
      max_norm:
        default: 3
        description: The largest norm of each class's output weights.
        exclusiveMinimum: 0
        title: Max Norm
        type: number
      class_weights:
        default: none
        description: With `balanced`, the loss weights each class by the inverse of its size.
        enum:
        - balanced
        - none
        title: Class Weights
        type: string
    title: Classification
    type: object
  Clones:
    additionalProperties: false
    description: ASTNN says whether two programs do the same thing (Zhang et al. 2019).
    properties:
      encoding:
        $ref: '#/$defs/Statements'
        default:
          max_statements: 0
          min_count: 3
          max_vocabulary: 3000
        description: How the model sees a program.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
      epochs:
        default: 15
        description: The number of passes over the training examples.
        minimum: 1
        title: Epochs
        type: integer
      batch_size:
        default: 128
        description: The most examples in one training step.
        minimum: 1
        title: Batch Size
        type: integer
      optimiser:
        default: adamax
        description: The rule that updates the weights.
        enum:
        - adam
        - adamax
        - sgd
        title: Optimiser
        type: string
      learning_rate:
        default: 0.002
        description: The learning rate at the start of training.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      statement_dim:
        default: 128
        description: The size of a statement's vector.
        minimum: 1
        title: Statement Dim
        type: integer
      hidden:
        default: 100
        description: The size of the GRU's state in each direction.
        minimum: 1
        title: Hidden
        type: integer
    title: Clones
    type: object
  Comments:
    additionalProperties: false
    description: An LSTM with attention translates a method's structure-based traversal into a sentence (Hu et al. 2018).
    properties:
      encoding:
        $ref: '#/$defs/Traversal'
        default:
          max_tokens: 400
          max_words: 400
          min_count: 1
          max_vocabulary: 30000
        description: How the model sees a method and its comment.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0.1
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
      epochs:
        default: 50
        description: The number of passes over the training examples.
        minimum: 1
        title: Epochs
        type: integer
      batch_size:
        default: 64
        description: The most examples in one training step.
        minimum: 1
        title: Batch Size
        type: integer
      optimiser:
        default: sgd
        description: The rule that updates the weights.
        enum:
        - adam
        - adamax
        - sgd
        title: Optimiser
        type: string
      dropout:
        default: 0.5
        description: The dropout rate between the LSTM layers and on the decoder's output.
        exclusiveMaximum: 1
        minimum: 0
        title: Dropout
        type: number
      learning_rate:
        default: 0.5
        description: The learning rate at the start of training.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      clip:
        default: 5
        description: The largest norm of the gradient.
        exclusiveMinimum: 0
        title: Clip
        type: number
      decay:
        default: 0.5
        description: The factor by which each decay multiplies the learning rate.
        exclusiveMinimum: 0
        title: Decay
        type: number
      decay_from:
        default: 10
        description: The first epoch at a lower learning rate.
        minimum: 1
        title: Decay From
        type: integer
      decay_every:
        default: 2
        description: The number of epochs from one decay to the next.
        minimum: 1
        title: Decay Every
        type: integer
      hidden:
        default: 500
        description: The size of each LSTM layer's state.
        minimum: 1
        title: Hidden
        type: integer
      layers:
        default: 2
        description: The number of LSTM layers in the encoder, and in the decoder.
        minimum: 1
        title: Layers
        type: integer
      beam:
        default: 5
        description: The number of hypotheses that the beam search keeps.
        minimum: 1
        title: Beam
        type: integer
      max_output:
        default: 100
        description: The most words in a generated comment.
        minimum: 1
        title: Max Output
        type: integer
    title: Comments
    type: object
  Defects:
    additionalProperties: false
    description: Predict whether a file has a defect, by logistic regression on its composed token vectors (Wang et al. 2016).
    properties:
      encoding:
        $ref: '#/$defs/Bag'
        default: {}
        description: The model sees all of a file's tokens, so there is nothing to set.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
      class_weights:
        default: balanced
        description: '`balanced` gives both classes the same total weight in the loss.'
        enum:
        - balanced
        - none
        title: Class Weights
        type: string
      scale:
        default: false
        description: Whether each feature is standardised on the training set.
        title: Scale
        type: boolean
      composition:
        default: mean
        description: 'How a file''s token vectors become one vector: their mean or their sum, plain or weighted by TF-IDF.'
        enum:
        - mean
        - sum
        - tfidf_mean
        - tfidf_sum
        title: Composition
        type: string
    title: Defects
    type: object
  Logging:
    additionalProperties: false
    description: Kim's (2014) CNN says whether a method should log.
    properties:
      encoding:
        $ref: '#/$defs/Tokens'
        default:
          max_tokens: 1000
          min_count: 2
          max_vocabulary: 50000
        description: How the model sees a program.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0.25
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
      epochs:
        default: 50
        description: The number of passes over the training examples.
        minimum: 1
        title: Epochs
        type: integer
      batch_size:
        default: 64
        description: The most examples in one training step.
        minimum: 1
        title: Batch Size
        type: integer
      optimiser:
        default: adam
        description: The rule that updates the weights.
        enum:
        - adam
        - adamax
        - sgd
        title: Optimiser
        type: string
      dropout:
        default: 0.5
        description: The dropout rate on the pooled features.
        exclusiveMaximum: 1
        minimum: 0
        title: Dropout
        type: number
      learning_rate:
        default: 0.01
        description: The learning rate at the start of training.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      widths:
        default:
        - 3
        - 4
        - 5
        description: The width of each convolution, in tokens.
        items:
          minimum: 1
          type: integer
        minItems: 1
        title: Widths
        type: array
      filters:
        default: 100
        description: The number of filters of each width.
        minimum: 1
        title: Filters
        type: integer
      max_norm:
        default: 3
        description: The largest norm of each class's output weights.
        exclusiveMinimum: 0
        title: Max Norm
        type: number
      class_weights:
        default: balanced
        description: With `balanced`, the loss weights each class by the inverse of its size.
        enum:
        - balanced
        - none
        title: Class Weights
        type: string
    title: Logging
    type: object
  NameSearch:
    additionalProperties: false
    description: A method's name is to find its body, in which the name is masked.
    properties:
      encoding:
        $ref: '#/$defs/Texts'
        default:
          comments: false
        description: What an embedding sees of a program.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
    title: NameSearch
    type: object
  Naming:
    additionalProperties: false
    description: The copy convolutional attention model predicts a method's name from its body (Allamanis et al. 2016).
    properties:
      encoding:
        $ref: '#/$defs/Subtokens'
        default:
          max_tokens: 0
          min_count: 5
        description: How the model sees a method and its name.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
      random_scale:
        default: 0.1
        description: The factor by which random starting vectors are multiplied.
        exclusiveMinimum: 0
        title: Random Scale
        type: number
      epochs:
        default: 25
        description: The number of passes over the training examples.
        minimum: 1
        title: Epochs
        type: integer
      batch_size:
        default: 500
        description: The most examples in one training step.
        minimum: 1
        title: Batch Size
        type: integer
      optimiser:
        default: rmsprop
        description: The rule that updates the weights. `rmsprop` has Nesterov momentum.
        enum:
        - rmsprop
        - adam
        title: Optimiser
        type: string
      learning_rate:
        default: 0.000891
        description: The learning rate at the start of training.
        exclusiveMinimum: 0
        title: Learning Rate
        type: number
      clip_value:
        default: 0.75
        description: The largest absolute value of each element of the gradient.
        exclusiveMinimum: 0
        title: Clip Value
        type: number
      dropout:
        default: 0.4
        description: The dropout rate on the weights and the body, and the share of methods whose GRU is fed its own output.
        exclusiveMaximum: 1
        minimum: 0
        title: Dropout
        type: number
      filters:
        default:
        - 32
        - 16
        description: The number of filters in the first two convolutions. The second is also the size of the GRU's state.
        items:
          minimum: 1
          type: integer
        maxItems: 2
        minItems: 2
        title: Filters
        type: array
      widths:
        default:
        - 18
        - 19
        - 2
        description: The width of each of the three convolutions, in subtokens.
        items:
          minimum: 1
          type: integer
        maxItems: 3
        minItems: 3
        title: Widths
        type: array
      beam:
        default: 15
        description: The number of hypotheses that the beam search keeps.
        minimum: 1
        title: Beam
        type: integer
      max_output:
        default: 7
        description: The most subtokens in a predicted name.
        minimum: 1
        title: Max Output
        type: integer
    title: Naming
    type: object
  Retrieval:
    additionalProperties: false
    description: A program is to find the others that solve its problem.
    properties:
      encoding:
        $ref: '#/$defs/Texts'
        default:
          comments: false
        description: What an embedding sees of a program.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
    title: Retrieval
    type: object
  Search:
    additionalProperties: false
    description: A query in words is to find its code.
    properties:
      encoding:
        $ref: '#/$defs/Texts'
        default:
          comments: true
        description: What an embedding sees of a program.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
    title: Search
    type: object
  Similarity:
    additionalProperties: false
    description: The cosine of two names' vectors is to follow how alike people find them.
    properties:
      encoding:
        $ref: '#/$defs/Texts'
        default:
          comments: false
        description: What an embedding sees of a program.
      unknown:
        default: random
        description: 'The row of a token that has no entry: random, or the mean of its subwords or n-grams.'
        enum:
        - random
        - compose
        title: Unknown
        type: string
      random_range:
        default: 0
        description: Random vectors start from U(-r, r), or from N(0, 1) if r is 0.
        minimum: 0
        title: Random Range
        type: number
    title: Similarity
    type: object
  Statements:
    additionalProperties: false
    description: A program as ASTNN's sequence of statement trees (Zhang et al. 2019).
    properties:
      max_statements:
        default: 0
        description: A program is cut after this many statements. 0 lifts the limit.
        minimum: 0
        title: Max Statements
        type: integer
      min_count:
        default: 1
        description: A token that training has fewer times is left out of the vocabulary.
        minimum: 1
        title: Min Count
        type: integer
      max_vocabulary:
        default: 0
        description: The vocabulary keeps this many of the commonest tokens. 0 is all.
        minimum: 0
        title: Max Vocabulary
        type: integer
    title: Statements
    type: object
  Subtokens:
    additionalProperties: false
    description: A method's body and its name as sequences of subtokens. A rare subtoken can be copied, but not generated.
    properties:
      max_tokens:
        default: 0
        description: A body is cut after this many subtokens. 0 lifts the limit.
        minimum: 0
        title: Max Tokens
        type: integer
      min_count:
        default: 1
        description: A token that training has fewer times is left out of the vocabulary.
        minimum: 1
        title: Min Count
        type: integer
    title: Subtokens
    type: object
  Texts:
    additionalProperties: false
    description: Tables and encoders see the same text. Its words are its identifiers, keywords and numbers, in strings too.
    properties:
      comments:
        default: false
        description: Whether comments and docstrings stay in.
        title: Comments
        type: boolean
    title: Texts
    type: object
  Tokens:
    additionalProperties: false
    description: A program as the sequence of its tokens.
    properties:
      max_tokens:
        default: 0
        description: A program is cut after this many tokens. 0 lifts the limit.
        minimum: 0
        title: Max Tokens
        type: integer
      min_count:
        default: 1
        description: A token that training has fewer times is left out of the vocabulary.
        minimum: 1
        title: Min Count
        type: integer
      max_vocabulary:
        default: 0
        description: The vocabulary keeps this many of the commonest tokens. 0 is all.
        minimum: 0
        title: Max Vocabulary
        type: integer
    title: Tokens
    type: object
  Traversal:
    additionalProperties: false
    description: A method as the structure-based traversal of its tree (Hu et al. 2018), with its comment as the target.
    properties:
      max_tokens:
        default: 0
        description: A traversal is cut after this many symbols. 0 lifts the limit.
        minimum: 0
        title: Max Tokens
        type: integer
      max_words:
        default: 0
        description: A training target is cut after this many words. References are never cut. 0 lifts the limit.
        minimum: 0
        title: Max Words
        type: integer
      min_count:
        default: 1
        description: A token that training has fewer times is left out of the vocabulary.
        minimum: 1
        title: Min Count
        type: integer
      max_vocabulary:
        default: 0
        description: The vocabulary keeps this many of the commonest tokens. 0 is all.
        minimum: 0
        title: Max Vocabulary
        type: integer
    title: Traversal
    type: object
