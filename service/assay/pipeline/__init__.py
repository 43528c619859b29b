"""One extraction: prompt, attempt, decide, repair."""
