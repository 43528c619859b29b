"""A document that one call can't hold: lists are read in windows, and single values from passages."""
