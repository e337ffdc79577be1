"""Stretches of a batch's records."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, Texts, offsets_of
from seqentropy.sequence.batch import Batch, TextSpans


@dataclass(frozen=True, eq=False)
class Spans:
    """Span `i` runs from ``start[i]`` to ``end[i]`` in record ``record[i]`` of the batch."""

    batch: Batch
    record: Ints
    start: Ints
    end: Ints

    @classmethod
    def whole(cls, batch: Batch) -> "Spans":
        return cls(batch, np.arange(len(batch)), np.zeros(len(batch), np.int64), batch.lengths)

    def __len__(self) -> int:
        return len(self.record)

    def __getitem__(self, rows: slice | Ints) -> "Spans":
        return Spans(self.batch, self.record[rows], self.start[rows], self.end[rows])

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


def text_spans(texts: Sequence[str]) -> tuple[Bytes, Ints, Ints]:
    """Return titles or qualities as bytes, with where each starts and ends, for a kernel."""
    if isinstance(texts, TextSpans):
        return texts.text, texts.starts, texts.starts + texts.lengths
    joined = "".join(texts)
    sized = texts if joined.isascii() else [x.encode(errors="surrogateescape") for x in texts]
    bounds = offsets_of(np.fromiter(map(len, sized), np.int64, len(sized)))
    return np.frombuffer(joined.encode(errors="surrogateescape"), np.uint8), bounds[:-1], bounds[1:]
