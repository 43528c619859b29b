"""The classifier: how likely each choice of an enum or a boolean is, from its name and from reviews."""
