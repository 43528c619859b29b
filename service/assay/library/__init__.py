"""Assay inside a Python program, with no server and no database. `assay` exports its functions."""
