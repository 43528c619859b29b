"""Labelled cases to a report, and whether it meets its thresholds."""
