# `make settings` generates this file from the classes that declare the settings.
$schema: https://json-schema.org/draft/2020-12/schema
kinds:
  frozen:
    $ref: '#/$defs/Frozen'
  original:
    $ref: '#/$defs/Original'
  tuned:
    $ref: '#/$defs/Tuned'
$defs:
  Frozen:
    additionalProperties: false
    description: Each text gets one vector, and nothing in the embedding is trained. Then cosines, or a linear model.
    properties:
      whiten:
        default: true
        description: Whether whitened vectors are tried too. They are kept if they score higher on validation data.
        title: Whiten
        type: boolean
      tables:
        default: 5
        description: The number of random tables that each embedding is compared with.
        minimum: 1
        title: Tables
        type: integer
      labels:
        default:
        - 100
        - 1000
        description: The linear model also runs with each of these numbers of training examples.
        items:
          minimum: 1
          type: integer
        title: Labels
        type: array
        uniqueItems: true
    title: Frozen
    type: object
  Original:
    additionalProperties: false
    description: The task's model starts from the embedding's rows as they are, and trains once with the task's settings.
    properties: {}
    title: Original
    type: object
  Tuned:
    additionalProperties: false
    description: The paper's models, with every embedding at one width and scale, and with the same tuning on validation data.
    properties:
      width:
        default: 128
        description: An embedding with more dimensions is reduced to this by PCA. One with fewer is padded with random numbers.
        minimum: 1
        title: Width
        type: integer
      epoch_factor:
        default: 2
        description: A network trains for at most this many times its task's `epochs`.
        minimum: 1
        title: Epoch Factor
        type: integer
      patience:
        default: 3
        description: A network stops after this many epochs without a better validation score.
        minimum: 1
        title: Patience
        type: integer
      rates:
        default: 3
        description: How many learning rates a network tries on the first seed. Each is three times the one before.
        minimum: 1
        title: Rates
        type: integer
      tables:
        default: 3
        description: The number of random tables in `none`, for a network.
        minimum: 1
        title: Tables
        type: integer
      linear_tables:
        default: 20
        description: The same for a linear model.
        minimum: 1
        title: Linear Tables
        type: integer
      labels:
        default:
        - 100
        - 1000
        description: Classification and logging also run with each of these numbers of training examples.
        items:
          minimum: 1
          type: integer
        title: Labels
        type: array
        uniqueItems: true
    title: Tuned
    type: object
