"""Every check on a record. `run.py` lists them, and runs them."""
