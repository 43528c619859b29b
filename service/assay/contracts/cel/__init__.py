"""The language of rules: CEL, with exact numbers and a budget.

CEL's own library parses an expression. Its runtime is not used, because it has no decimals
(`0.1 + 0.2 != 0.3`), does not bound memory, and cannot say which values decided a result.

`syntax` parses, `checker` compares the tree with the schema, and `evaluator` walks it.
`functions` lists what both of them know how to call.
"""
