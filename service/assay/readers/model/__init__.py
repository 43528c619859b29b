"""The language model as a reader: its prompts, attempts and repairs. `reader.py` is the way in."""
