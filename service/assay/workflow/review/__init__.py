"""The review queue, and a person's decision on a record."""
