"""Many sets of counts at once, with the zeros left out."""

import functools
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Floats, Ints


@dataclass(frozen=True)
class SparseCounts:
    """Each entry says that in set `row`, `times` different symbols were each seen `count` times.

    This holds four bases in each of a million columns as well as the 31-mers of a chromosome.
    """

    row: Ints
    count: Floats | Ints
    rows: int
    states: float
    """How many symbols there could be, seen or not."""
    times: Ints | int = 1

    @classmethod
    def of(cls, counts: Floats | Ints) -> "SparseCounts":
        """Take each row of a matrix as one set."""
        row, symbol = np.nonzero(counts)
        return cls(row, counts[row, symbol], *counts.shape)

    def sum(self, terms: Floats | Ints) -> Floats:
        """Add up a term for each symbol seen, set by set."""
        weights = terms if isinstance(self.times, int) else terms * self.times
        return np.bincount(self.row, weights, self.rows).astype(np.float64, copy=False)

    @functools.cached_property
    def total(self) -> Floats:
        return self.sum(self.count)

    @functools.cached_property
    def distinct(self) -> Floats:
        return self.sum(np.ones(len(self.count)))

    @functools.cached_property
    def share(self) -> Floats:
        return self.count / self.total[self.row]
