"""Splitting a bundle: where each of its documents starts, and which contract it belongs to."""
