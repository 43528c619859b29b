"""A document as labels and the values that stand under them. Offsets here are those of the folded text."""
