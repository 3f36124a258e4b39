# `make settings` generates this file from the classes that declare the settings.
$schema: https://json-schema.org/draft/2020-12/schema
kinds:
  original:
    $ref: '#/$defs/Original'
$defs:
  Original:
    additionalProperties: false
    description: The task's model starts from the embedding's rows as they are, and trains once with the task's settings.
    properties: {}
    title: Original
    type: object
