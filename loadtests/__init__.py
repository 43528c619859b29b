"""Load tests for any deployment of Assay, and an engine to run them without a GPU."""
