"""Measures of single sequences: composition, windows, masks and read scores."""
