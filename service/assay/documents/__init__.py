"""Bytes to text, pages and positions."""
