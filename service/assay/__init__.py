"""Assay turns a document into a typed record that a program can rely on."""
