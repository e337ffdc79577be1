"""Measures down the columns of an alignment: sources of counts, and views of them."""
