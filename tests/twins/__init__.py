"""Slow versions of the kernels, which read like their formulas."""
