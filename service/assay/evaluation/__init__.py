"""Labelled cases to a report and a gate."""
