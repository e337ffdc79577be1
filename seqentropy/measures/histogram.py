"""The distribution of more values than memory could hold."""

import numpy as np

from seqentropy._support.arrays import Floats, Ints

_DECIMALS = 4


class Histogram:
    """Counts values after rounding them down far more finely than a figure can show."""

    def __init__(self) -> None:
        self.values: Floats = np.empty(0)
        self.counts: Ints = np.empty(0, np.int64)
        self.undefined = 0

    def add(self, values: Floats) -> None:
        defined = values[np.isfinite(values)]
        self.undefined += len(values) - len(defined)
        rounded = np.floor(defined * 10**_DECIMALS + 1e-6) / 10**_DECIMALS
        new, counts = np.unique(rounded, return_counts=True)
        self.values, slot = np.unique(np.concatenate([self.values, new]), return_inverse=True)
        self.counts = np.bincount(slot, np.concatenate([self.counts, counts])).astype(np.int64)

    def binned(self, edges: Floats, below: float = np.inf) -> Ints:
        return np.histogram(self.values, edges, weights=self.counts * (self.values < below))[0]
