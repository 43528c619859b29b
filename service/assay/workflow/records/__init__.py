"""Stored extractions: reading, searching, migrating, delivering and erasing them."""
