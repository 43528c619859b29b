"""The table reader: it reads a list from the page, by one rule for each field. `reader.py` has the steps."""
