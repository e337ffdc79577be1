"""Measures down the columns of an alignment."""
