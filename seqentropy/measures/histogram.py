"""The distribution of more values than memory could hold."""

import numpy as np

from seqentropy._support.arrays import Floats, Ints

_STEPS_PER_UNIT = 10_000
_MOST_WAITING = 1 << 18


class Histogram:
    """Counts values after rounding them down far more finely than a figure can show."""

    def __init__(self) -> None:
        self.defined = self.undefined = 0
        self._values: Floats = np.empty(0)
        self._counts: Ints = np.empty(0, np.int64)
        self._waiting: list[Floats] = []
        self._merged = 0

    def add(self, values: Floats) -> None:
        defined = values[np.isfinite(values)]
        self.defined += len(defined)
        self.undefined += len(values) - len(defined)
        self._waiting.append(np.floor(defined * _STEPS_PER_UNIT + 1e-6) / _STEPS_PER_UNIT)
        if self.defined - self._merged > _MOST_WAITING:
            self.counted()

    def counted(self) -> tuple[Floats, Ints]:
        """Return the distinct values in order, and how often each came."""
        new, counts = np.unique(np.concatenate([[], *self._waiting]), return_counts=True)
        self._values, slot = np.unique(np.concatenate([self._values, new]), return_inverse=True)
        self._counts = np.bincount(slot, np.concatenate([self._counts, counts])).astype(np.int64)
        self._waiting, self._merged = [], self.defined
        return self._values, self._counts

    def binned(self, edges: Floats, below: float = np.inf) -> Ints:
        values, counts = self.counted()
        return np.histogram(values, edges, weights=counts * (values < below))[0]
