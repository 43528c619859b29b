"""The layout reader: a second reading, with no model, from where values stood in similar documents."""
