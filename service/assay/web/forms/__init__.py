"""A record as a form, built from its schema and a reviewer's edits.

The page never sends the record. It sends `edits`, which name each field by its *address*: a pointer in which
an item goes by its place in the stored list, or by a name such as `n4` if the reviewer added it. So
`/items/7/price` is the same cell whatever is inserted or removed above it.
"""
