"""A record as a form, built from its schema, and back again."""
