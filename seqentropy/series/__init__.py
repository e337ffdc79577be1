"""The regularity of time series, at one scale or many."""
