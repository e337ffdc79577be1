"""What became of a stream of reads."""

import numpy as np

from seqentropy.complexity.scores import ReadFilter, Verdict
from seqentropy.measures.histogram import Histogram


class Outcome:
    def __init__(self, sieve: ReadFilter, *, with_histogram: bool) -> None:
        self.sieve = sieve
        self.histogram, self._with_histogram = Histogram(), with_histogram
        self.kept = self.low = self.without_value = self.with_mate = 0

    def add(self, verdict: Verdict) -> None:
        dropped = verdict.scores[~verdict.kept]
        without_value = int(np.isnan(dropped).sum())
        with_mate = int(self.sieve.passes(dropped).sum())
        self.kept += verdict.scores.size - dropped.size
        self.low += dropped.size - without_value - with_mate
        self.without_value += without_value
        self.with_mate += with_mate
        if self._with_histogram:
            self.histogram.add(verdict.scores.ravel())

    @property
    def fates(self) -> dict[str, int]:
        """Count each read once."""
        return {
            "Kept": self.kept,
            "Low complexity": self.low,
            "No value": self.without_value,
            "Dropped with mate": self.with_mate,
        }
