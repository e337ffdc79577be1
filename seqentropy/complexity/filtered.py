"""What filtering gives: the scores, the reads that are kept or dropped, and their counts."""

from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bools, Floats, Ints, Texts
from seqentropy.complexity.mates import Mates
from seqentropy.errors import OptionError
from seqentropy.measures.histogram import Histogram
from seqentropy.results import Result
from seqentropy.sequence.records import RECORD_FORMATS


@dataclass(frozen=True, eq=False, repr=False)
class ReadScores(Result):
    """A row for each read, with mates one after the other."""

    columns = ("id", "mate", "score", "kept")

    id: Texts
    mate: Ints
    score: Floats
    """From 0 to 1, or NaN for a read with too few residues to judge."""
    kept: Bools
    method: str
    threshold: float


@dataclass(frozen=True, eq=False, repr=False)
class ChosenReads:
    """Some reads or pairs of a block, which `write` writes with mates one after the other."""

    formats = RECORD_FORMATS

    mates: Mates
    chosen: Bools

    def __len__(self) -> int:
        return int(self.chosen.sum()) * len(self.mates)

    def __repr__(self) -> str:
        total = self.chosen.size * len(self.mates)
        return f"<{type(self).__name__}: {len(self):,} of {total:,} reads>"


@dataclass(frozen=True, eq=False, repr=False)
class FilteredReads(ChosenReads):
    """A block of `stream_filter`. `write` writes the reads that are kept."""

    _scores: Floats
    _passed: Bools
    """Both have a row for each read or pair, and a column for each mate."""
    method: str
    threshold: float

    @property
    def scores(self) -> ReadScores:
        """The score of every read."""
        ids = np.column_stack([reads.ids for reads in self.mates]).ravel()
        mate = np.tile(np.arange(1, len(self.mates) + 1), len(self.chosen))
        kept = self.chosen.repeat(len(self.mates))
        return ReadScores(ids, mate, self._scores.ravel(), kept, self.method, self.threshold)

    @property
    def rejected(self) -> ChosenReads:
        """The reads that are dropped."""
        return ChosenReads(self.mates, ~self.chosen)

    @property
    def first_mates(self) -> ChosenReads:
        """The first reads of the pairs that are kept."""
        return ChosenReads(self.mates[:1], self.chosen)

    @property
    def second_mates(self) -> ChosenReads:
        """The second reads of the pairs that are kept."""
        if len(self.mates) < 2:
            raise OptionError("There are no second mates: give their file too, or `interleaved`.")
        return ChosenReads(self.mates[1:], self.chosen)


class FilterStats:
    """What became of a stream of reads. `plot.scores` draws it, and `write` reports to MultiQC.

    Attributes
    ----------
    counts
        The number of reads by what became of them. Each read is counted once.
    sample
        The name in the report.
    """

    formats = ("multiqc",)

    def __init__(self, sample: str = "reads") -> None:
        self.sample, self.method, self.threshold = sample, "", 0.0
        self.counts = dict.fromkeys(["Kept", "Low complexity", "No value", "Dropped with mate"], 0)
        self.histogram = Histogram()

    def __repr__(self) -> str:
        return f"<FilterStats of '{self.sample}': {self.counts}>"

    def add(self, block: FilteredReads) -> FilteredReads:
        """Count a block's reads.

        Parameters
        ----------
        block
            The next block of `stream_filter`.

        Returns
        -------
        FilteredReads
            The same block, so that it can go on to `write`.

        Examples
        --------
        >>> import seqentropy as se
        >>> stats = se.FilterStats("liver")
        >>> se.write(map(stats.add, se.stream_filter(["GATTACAGC", "AAAAAAAAA"])), "clean.fa")
        >>> stats.counts["Kept"], stats.counts["Low complexity"]
        (1, 1)
        """
        dropped = block._scores[~block.chosen]
        without_value = int(np.isnan(dropped).sum())
        with_mate = int(block._passed[~block.chosen].sum())
        self.counts["Kept"] += len(block)
        self.counts["Low complexity"] += dropped.size - without_value - with_mate
        self.counts["No value"] += without_value
        self.counts["Dropped with mate"] += with_mate
        self.histogram.add(block._scores.ravel())
        self.method, self.threshold = block.method, block.threshold
        return block
