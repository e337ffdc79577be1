"""Counts in, number out."""
