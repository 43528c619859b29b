prompt: List everyone in this organisation chart, each with the person they report to.
schema:
  type: object
  additionalProperties: false
  required: [nodes]
  properties:
    nodes:
      type: array
      maxItems: 200
      description: One item for each person.
      items:
        type: object
        additionalProperties: false
        required: [id, parent]
        properties:
          id: {type: string, description: The person's name.}
          parent: {type: [string, "null"], description: Their manager's name. Null for the person at the top.}
rules:
  - {name: one_tree, python: one-tree, paths: [/nodes]}
