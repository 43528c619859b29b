"""Telling that a record has come before. docs/guides/duplicates.md has the rules."""
