"""As much of a long stream of results as a figure can show."""

import heapq
from collections.abc import Iterable, Iterator

import numpy as np

from seqentropy._support.arrays import Bools, Floats, divide_or_nan, offsets_of
from seqentropy.measures.histogram import Histogram
from seqentropy.measures.units import Base
from seqentropy.sequence.entropy import SequenceTable
from seqentropy.sequence.regions import Spans
from seqentropy.sequence.windows import Runs, WindowOptions, Windows

MOST_NAMED = 30
MOST_TRACKS = 24
_BINS = 1_000


class Distribution:
    """The entropies of many records, by file, and the first few with their names."""

    def __init__(self) -> None:
        self.histograms: dict[str, Histogram] = {}
        self.named: list[tuple[str, float]] = []
        self.records, self.k = 0, 1
        self.base: Base = 2

    def add(self, table: SequenceTable) -> SequenceTable:
        for file in dict.fromkeys(table.file):
            self.histograms.setdefault(file or "", Histogram()).add(
                table.entropy[table.file == file]
            )
        first = table.take(slice(MOST_NAMED - len(self.named)))
        names = np.where(first.id == "*", first.file, first.id)
        self.named += zip((name or "*" for name in names), first.entropy.tolist(), strict=True)
        self.records, self.k, self.base = self.records + len(table), table.k, table.base
        return table


class Track:
    """One record's windows, gathered into bins once they outnumber a figure's pixels."""

    def __init__(self, name: str, start: int, end: int, order: int) -> None:
        self.name, self.start, self.end, self.order = name, start, end, order
        self._windows, self._middles, self._valued, self._total = np.zeros((4, _BINS))
        self._least, self._most = np.full((2, _BINS), np.nan)

    def add(self, middles: Floats, entropy: Floats) -> None:
        bins = ((middles - self.start) * (_BINS / (self.end - self.start + 1))).astype(np.int64)
        firsts = np.flatnonzero(np.diff(bins, prepend=-1))
        own = bins[firsts]
        self._windows[own] += np.diff(firsts, append=len(bins))
        self._middles[own] += np.add.reduceat(middles, firsts)
        self._valued[own] += np.add.reduceat(~np.isnan(entropy), firsts, dtype=np.int64)
        self._total[own] += np.add.reduceat(np.nan_to_num(entropy), firsts)
        self._least[own] = np.fmin(self._least[own], np.fmin.reduceat(entropy, firsts))
        self._most[own] = np.fmax(self._most[own], np.fmax.reduceat(entropy, firsts))

    @property
    def has_band(self) -> bool:
        return bool((self._least < self._most).any())

    def curves(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Return the positions, and the mean, least and greatest entropy at each."""
        used = self._windows > 0
        positions, means = (
            divide_or_nan(self._middles, self._windows),
            divide_or_nan(self._total, self._valued),
        )
        return positions[used], means[used], self._least[used], self._most[used]


class Tracks:
    """The longest records of a stream of windows, which arrive record by record."""

    def __init__(self, blocks: Iterable[Windows] = ()) -> None:
        self.records = 0
        self.sliding: WindowOptions | None = None
        self._longest: list[tuple[int, int, Track]] = []
        self._last_span: tuple[object, ...] = ()
        for windows in blocks:
            self.add(windows)

    def __iter__(self) -> Iterator[Track]:
        return iter(sorted((track for *_, track in self._longest), key=lambda track: track.order))

    def add(self, windows: Windows) -> Windows:
        self.sliding, runs = windows.sliding, windows.runs
        if not len(windows):
            return windows
        opens = self._opens_a_track(runs)
        order, edges = self.records - 1 + np.cumsum(opens), offsets_of(runs.repeats)
        to_beat = self._longest[0][0] if len(self._longest) == MOST_TRACKS else 0
        matters = np.where(opens, runs.spans.lengths > to_beat, runs.spans.lengths >= to_beat)
        for run in np.flatnonzero(matters).tolist():
            if opens[run]:
                self._offer(runs.spans[run : run + 1], int(order[run]))
            for track in (track for *_, track in self._longest if track.order == order[run]):
                rows = slice(edges[run], edges[run + 1])
                track.add(windows.start[rows] + runs.width[run] / 2, windows.entropy[rows])
        self.records = int(order[-1]) + 1
        return windows

    def _opens_a_track(self, runs: Runs) -> Bools:
        """Say of each run whether it is its span's first. A span may go on from the last block."""
        spans = runs.spans
        places = np.array([spans.record, spans.start, spans.end])
        opens: Bools = np.count_nonzero(np.diff(places, prepend=-1), axis=0) > 0
        first, last = ((spans.batch.titles[spans.record[i]], *places[:, i]) for i in (0, -1))
        opens[0] = first != self._last_span or runs.first[0] == spans.start[0]
        self._last_span = last
        return opens

    def _offer(self, span: Spans, order: int) -> None:
        track = Track(span.names[0], int(span.start[0]), int(span.end[0]), order)
        push = heapq.heappush if len(self._longest) < MOST_TRACKS else heapq.heappushpop
        push(self._longest, (track.end - track.start, -order, track))
