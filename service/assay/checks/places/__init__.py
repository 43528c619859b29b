"""Whether each value stands where its field's value should: under its label, and in its row and column."""
