"""One extraction: read, choose, check, gate. Start at `run.py`."""
