"""An `inferred` text is in the model's own words, but may bring in no name or number of the model's own."""

from assay.checks.inventions.run import nothing_is_invented

__all__ = ["nothing_is_invented"]
