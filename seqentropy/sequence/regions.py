"""Choosing stretches of records."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Ints, Texts, text_array
from seqentropy.errors import InputError, OptionError, quoted_list, warn
from seqentropy.sequence.batch import Batch

_TO_THE_END = 2**62
_TYPED = re.compile(r"(.+):(\d[\d,]*)(?:-(\d[\d,]*)?)?")


class Region(NamedTuple):
    """A stretch of a record, 0-based and half-open as in BED."""

    id: str
    start: int = 0
    end: int = _TO_THE_END

    @classmethod
    def parse(cls, text: str) -> "Region":
        """Read the form that samtools takes: from 1, with the end included.

        >>> Region.parse("chr1:1,001-2,000")
        Region(id='chr1', start=1000, end=2000)
        """
        if not (typed := _TYPED.fullmatch(text.strip())):
            return cls(text.strip())
        first, last = (int(x.replace(",", "")) if x else _TO_THE_END for x in typed.group(2, 3))
        if not 1 <= first <= last <= _TO_THE_END:
            raise OptionError(
                f"Region '{text}' must count from 1 and end at or after its start, like chr1:1-500."
            )
        return cls(typed[1], first - 1, last)


RegionsLike = str | Region | Iterable[str | tuple[str, int, int]]


@dataclass(frozen=True, eq=False)
class Spans:
    """Stretches of a batch's records, in each record's own coordinates."""

    batch: Batch
    record: Ints
    start: Ints
    end: Ints
    region: Ints | None = None
    """Which of the regions asked for each span is. `None` for whole records."""
    labels: Texts | None = None

    def __len__(self) -> int:
        return len(self.record)

    def __getitem__(self, rows: slice | Ints) -> "Spans":
        region = None if self.region is None else self.region[rows]
        labels = None if self.labels is None else self.labels[rows]
        return Spans(
            self.batch, self.record[rows], self.start[rows], self.end[rows], region, labels
        )

    @classmethod
    def whole(cls, batch: Batch) -> "Spans":
        return cls(batch, np.arange(len(batch)), np.zeros(len(batch), np.int64), batch.lengths)

    @property
    def regions_found(self) -> list[int]:
        return [] if self.region is None else self.region.tolist()

    @property
    def lengths(self) -> Ints:
        return self.end - self.start

    @property
    def offsets(self) -> Ints:
        """Where each span starts in the batch's letters."""
        return self.batch.offsets[self.record] + self.start

    @property
    def ids(self) -> Texts:
        return self.batch.ids[self.record]

    @property
    def names(self) -> Texts:
        """A record's id, or a region as it is typed."""
        return self.ids if self.labels is None else self.labels


class Regions:
    """The regions that a user asked for. `None` stands for every record, whole."""

    def __init__(self, regions: RegionsLike | None) -> None:
        self.whole_records = regions is None
        self._regions: list[Region] = []
        self._by_id: dict[str, list[tuple[int, Region]]] = defaultdict(list)
        for given in [regions] if isinstance(regions, str | Region) else regions or []:
            region = Region.parse(given) if isinstance(given, str) else Region(*given)
            if not 0 <= region.start <= region.end:
                raise OptionError(f"{region} must not start below 0 or after its end.")
            self._by_id[region.id].append((len(self._regions), region))
            if isinstance(given, str) and given != region.id:
                # An id may look like a region, as HLA-A*01:01 does.
                self._by_id[given].append((len(self._regions), Region(given)))
            self._regions.append(region)

    def select(self, batch: Batch) -> Spans:
        """Return the batch's spans in order of record and start, cut at the records' ends."""
        if self.whole_records:
            return Spans.whole(batch)
        found = sorted(
            (record, region.start, region.end, index)
            for record, name in enumerate(batch.ids)
            for index, region in self._by_id.get(name, ())
        )
        record, start, end, index = np.array(found, np.int64).reshape(-1, 4).T
        length = batch.lengths[record]
        labels = text_array(
            map(_label, batch.ids[record], start.tolist(), end.tolist(), length.tolist())
        )
        if (outside := labels[(start >= length) & (start > 0)]).size:
            warn(f"{quoted_list(outside)} is past its record's end, and empty.", file=batch.source)
        return Spans(
            batch, record, np.minimum(start, length), np.minimum(end, length), index, labels
        )

    def require_found(self, found: Iterable[int], source: str) -> None:
        """Refuse regions that no span stood for."""
        absent = sorted(set(range(len(self._regions))).difference(found))
        if absent:
            names = quoted_list(dict.fromkeys(self._regions[index].id for index in absent))
            problem = (
                f"no record is named {names}. A region is ID or ID:FIRST-LAST, where ID is the "
                "first word of a header, or the name of a BED file."
            )
            raise InputError(problem, file=source)


def _label(name: str, start: int, end: int, length: int) -> str:
    """Name a region as it was cut or, if nothing is left of it, as it was asked for."""
    if start < length:
        return f"{name}:{start + 1}-{min(end, length)}"
    return f"{name}:{start + 1}-{end if end < _TO_THE_END else ''}"
