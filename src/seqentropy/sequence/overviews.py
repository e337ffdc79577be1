"""As much of a long stream of results as a figure can show."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from seqentropy.arrays import Floats, offsets_of, ratio
from seqentropy.measures.histogram import Histogram
from seqentropy.measures.units import Base
from seqentropy.sequence.composition import SequenceTable
from seqentropy.sequence.windows import Sliding, Windows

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


@dataclass(eq=False)
class Track:
    """One record's windows, gathered into bins once they outnumber a figure's pixels."""

    name: str
    start: int
    end: int
    order: int
    bins: Floats
    """Rows of: windows, their summed middles, those with a value, and its sum, least and most."""

    @classmethod
    def empty(cls, name: str, start: int, end: int, order: int) -> "Track":
        return cls(
            name, start, end, order, np.repeat([[0, 0, 0, 0, np.nan, np.nan]], _BINS, axis=0).T
        )

    def add(self, middles: Floats, entropy: Floats) -> None:
        bins = ((middles - self.start) * (_BINS / (self.end - self.start + 1))).astype(np.int64)
        firsts = np.flatnonzero(np.diff(bins, prepend=-1))
        known, touched = ~np.isnan(entropy), bins[firsts]
        for row, terms in enumerate(
            [np.ones(len(bins)), middles, known * 1.0, np.nan_to_num(entropy)]
        ):
            self.bins[row, touched] += np.add.reduceat(terms, firsts)
        for row, extreme in [(4, np.fmin), (5, np.fmax)]:
            self.bins[row, touched] = extreme(
                self.bins[row, touched], extreme.reduceat(entropy, firsts)
            )

    @property
    def has_band(self) -> bool:
        _, _, least, most = self.curves()
        return bool((least < most).any())

    def curves(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Return the positions, and the mean, least and greatest entropy at each."""
        windows, middles, known, total, least, most = self.bins[:, self.bins[0] > 0]
        return middles / windows, ratio(total, known), least, most


class Tracks:
    """The longest records of a stream of windows, which arrive record by record."""

    def __init__(self, blocks: Iterable[Windows] = ()) -> None:
        self.records = 0
        self.sliding: Sliding | None = None
        self._longest: list[tuple[int, int, Track]] = []
        self._last: tuple[object, ...] = ()
        for windows in blocks:
            self.add(windows)

    def __iter__(self) -> Iterator[Track]:
        return iter(sorted((track for *_, track in self._longest), key=lambda track: track.order))

    def add(self, windows: Windows) -> Windows:
        self.sliding, runs, spans = windows.sliding, windows.runs, windows.runs.spans
        if not len(windows):
            return windows
        keys = np.array([spans.record, spans.start, spans.end])
        is_new = np.count_nonzero(np.diff(keys, prepend=-1), axis=0) > 0
        is_new[0] = (
            self._last != (spans.batch.ids[keys[0, 0]], *keys[:, 0]) or runs.first[0] == keys[1, 0]
        )
        order, edges = self.records - 1 + np.cumsum(is_new), offsets_of(runs.repeats)
        shortest = self._longest[0][0] if len(self._longest) == MOST_TRACKS else 0
        for run in np.flatnonzero(spans.lengths > shortest - ~is_new).tolist():
            if is_new[run]:
                own = spans[run : run + 1]
                track = Track.empty(
                    own.names[0], int(own.start[0]), int(own.end[0]), int(order[run])
                )
                push = heapq.heappush if len(self._longest) < MOST_TRACKS else heapq.heappushpop
                push(self._longest, (track.end - track.start, -track.order, track))
            for track in (track for *_, track in self._longest if track.order == order[run]):
                rows = slice(edges[run], edges[run + 1])
                track.add(windows.start[rows] + runs.width[run] / 2, windows.entropy[rows])
        self.records, self._last = int(order[-1]) + 1, (spans.batch.ids[keys[0, -1]], *keys[:, -1])
        return windows
