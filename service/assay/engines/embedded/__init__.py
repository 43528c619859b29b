"""A small model in Assay's own process, for a machine with no GPU. It needs the `local` extra."""
