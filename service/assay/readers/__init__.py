"""Readers propose values. `base.py` says what a reader is, and `pipeline/run.py` lists them."""
