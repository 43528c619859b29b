"""Finding a document's tables: their columns, their rows, and the lines that belong to each row.

Nothing here knows a contract, beyond a test of whether a cell could head one of its fields. `run.py` has the
steps.
"""
