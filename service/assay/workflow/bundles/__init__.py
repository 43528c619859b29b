"""Bundles: files that hold several documents, each of which becomes an extraction with a file of its own."""
