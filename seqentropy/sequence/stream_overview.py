"""As much of a long stream of results as a figure can show, in memory that does not grow."""

import heapq
from typing import Any, TypeVar

import numpy as np

from seqentropy._support.arrays import Bools, Floats, Ints, divide_or_nan, offsets_of
from seqentropy.measures.histogram import Histogram
from seqentropy.measures.units import Base
from seqentropy.sequence.entropy_table import SequenceTable
from seqentropy.sequence.window_layout import Runs, WindowOptions
from seqentropy.sequence.window_table import Windows

MOST_NAMED = 30
MOST_RECORDS = 24
_BINS = 1_000

Passing = TypeVar("Passing")


class TableOverview:
    """What `plot.distribution` needs of a stream of tables that is being written."""

    def __init__(self) -> None:
        self.histograms: dict[str, Histogram] = {}
        self.named: list[tuple[str, float]] = []
        self.rows, self.k, self.noun = 0, 1, "record"
        self.base: Base = 2

    def add(self, table: SequenceTable) -> SequenceTable:
        """Take note of a block.

        Parameters
        ----------
        table
            The next block of `stream_sequence_table`.

        Returns
        -------
        SequenceTable
            The same block, so that it can go on to `write`.

        Examples
        --------
        >>> import seqentropy as se
        >>> overview = se.TableOverview()
        >>> se.write(map(overview.add, se.stream_sequence_table(["ACGT", "AACC"])), "a.tsv")
        >>> figure = se.plot.distribution(overview)
        """
        files = table.file if table.pooled is None else np.full(len(table), "")
        for file in dict.fromkeys(files):
            values = table.entropy[files == file]
            self.histograms.setdefault(file or "", Histogram()).add(values)
        first = table.take(slice(MOST_NAMED - len(self.named)))
        names = first.id if first.pooled is None else first.file
        if first.name is not None:
            names = np.where(first.name.astype(bool), first.name, names)
        self.named += zip((name or "*" for name in names), first.entropy.tolist(), strict=True)
        self.rows, self.k, self.base = self.rows + len(table), table.k, table.base
        self.noun = (
            "file" if table.pooled is not None else "record" if table.chrom is None else "region"
        )
        return table


class BinnedRecord:
    """One record's windows, gathered into bins once they outnumber a figure's pixels."""

    def __init__(self, name: str, start: int, end: int, number: int) -> None:
        self.name, self.start, self.end, self.number = name, start, end, number
        self.masked: tuple[Ints, Ints] | None = None
        """The starts and ends of its regions of low complexity, if they were looked for."""
        self._windows, self._middles, self._valued, self._total = np.zeros((4, _BINS))
        self._least, self._most = np.full((2, _BINS), np.nan)

    def __len__(self) -> int:
        return self.end - self.start

    def add(self, middles: Floats, entropy: Floats) -> None:
        bins = ((middles - self.start) * (_BINS / (len(self) + 1))).astype(np.int64)
        firsts = np.flatnonzero(np.diff(bins, prepend=-1))
        own = bins[firsts]
        self._windows[own] += np.diff(firsts, append=len(bins))
        self._middles[own] += np.add.reduceat(middles, firsts)
        self._valued[own] += np.add.reduceat(~np.isnan(entropy), firsts, dtype=np.int64)
        self._total[own] += np.add.reduceat(np.nan_to_num(entropy), firsts)
        self._least[own] = np.fmin(self._least[own], np.fmin.reduceat(entropy, firsts))
        self._most[own] = np.fmax(self._most[own], np.fmax.reduceat(entropy, firsts))

    @property
    def has_range(self) -> bool:
        return bool((self._least < self._most).any())

    def curves(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Return the positions, and the mean, least and greatest entropy at each."""
        used = self._windows > 0
        positions = divide_or_nan(self._middles, self._windows)
        means = divide_or_nan(self._total, self._valued)
        return positions[used], means[used], self._least[used], self._most[used]


class WindowOverview:
    """What `plot.windows` needs of a stream that is being written: its 24 longest records."""

    def __init__(self) -> None:
        self.records = 0
        self.options: WindowOptions | None = None
        self._longest: list[tuple[int, int, BinnedRecord]] = []
        self._last_place: tuple[object, ...] = ()

    @property
    def longest(self) -> list[BinnedRecord]:
        """The records that will be drawn, in the order of the input."""
        return sorted((record for *_, record in self._longest), key=lambda record: record.number)

    def add(self, block: Passing) -> Passing:
        """Take note of a block.

        Parameters
        ----------
        block
            The next block of `stream_window_entropy` or of `stream_mask`.

        Returns
        -------
        Windows or MaskedRecords
            The same block, so that it can go on to `write`.

        Examples
        --------
        >>> import seqentropy as se
        >>> overview = se.WindowOverview()
        >>> se.write(map(overview.add, se.stream_window_entropy("ACGT" * 99)), "a.bedgraph")
        >>> figure = se.plot.windows(overview)
        """
        if isinstance(block, Windows):
            self._add_windows(block)
        else:
            self._add_masked(block)
        return block

    def _add_masked(self, block: Any) -> None:
        before = self.records
        for windows in block._windows():
            self._add_windows(windows)
        for record in self.longest:
            if record.number >= before:
                own = block._regions_of(record.number - before)
                record.masked = own.start, own.end

    def _add_windows(self, windows: Windows) -> None:
        self.options, runs = windows.options, windows.runs
        if not len(windows):
            return
        opens, lengths, edges = self._opens(runs), runs.end - runs.start, offsets_of(runs.repeats)
        number = self.records - 1 + np.cumsum(opens)
        to_beat = self._longest[0][0] if len(self._longest) == MOST_RECORDS else 0
        for run in np.flatnonzero(opens & (lengths > to_beat)).tolist():
            name = (runs.id if runs.region is None else runs.region)[run]
            record = BinnedRecord(name, int(runs.start[run]), int(runs.end[run]), int(number[run]))
            push = heapq.heappush if len(self._longest) < MOST_RECORDS else heapq.heappushpop
            push(self._longest, (len(record), -record.number, record))
        for *_, record in self._longest:
            rows = slice(*edges[np.searchsorted(number, [record.number, record.number + 1])])
            if rows.start < rows.stop:
                record.add((windows.start[rows] + windows.end[rows]) / 2, windows.entropy[rows])
        self.records = int(number[-1]) + 1

    def _opens(self, runs: Runs) -> Bools:
        """Say of each run whether it starts a record or region, which may span several blocks."""
        changes = (runs.id[1:] != runs.id[:-1]) | (np.diff(runs.start) != 0)
        is_new = (runs.id[0], runs.start[0]) != self._last_place
        self._last_place = runs.id[-1], runs.start[-1]
        opens: Bools = np.concatenate([[is_new], changes]) | (runs.first == runs.start)
        return opens
