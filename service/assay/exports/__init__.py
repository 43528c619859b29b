"""Extractions as JSON Lines, CSV or a workbook. Nothing here knows where they come from, or where they go."""
