"""Passing over an alignment's rows: finding the reference, grouping, weighting and counting."""

import functools
import itertools
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqentropy.alignment.counts import Coding, ColumnCounter, Counts
from seqentropy.alignment.groups import Groups, GroupsLike
from seqentropy.alignment.reference import Numbering, Range, ReferenceFinder, parse_range
from seqentropy.alignment.rows import Alignment, AlignmentLike, as_pieces
from seqentropy.alignment.weights import (
    MAX_IDENTITY_ROWS,
    WEIGHTS,
    Henikoff,
    capra_coding,
    identity_weights,
    whole_weights,
)
from seqentropy.arrays import Bytes, Floats, Ints
from seqentropy.errors import InputError, OptionError, blaming, require_between, require_choice
from seqentropy.parallel import thread_map
from seqentropy.spool import Spool


@dataclass(frozen=True)
class Reading:
    """The settings that every measure of an alignment shares."""

    reference: str | None = None
    weights: str = "none"
    identity: float = 0.8
    range: Range | None = None
    keep_end_gaps: bool = False
    alphabet: str = "auto"
    threads: int | None = None

    def __post_init__(self) -> None:
        require_choice("weights", self.weights, WEIGHTS)
        require_between("identity", self.identity, 0, 1)
        if self.identity != Reading.identity and self.weights != "identity":
            raise OptionError("--identity has no effect without --weights identity.")
        if self.range is not None:
            parse_range(self.range)


class Rows(NamedTuple):
    """A piece of an alignment without the rows that have no group."""

    piece: Alignment
    groups: Ints


@contextmanager
def scanning(
    alignment: AlignmentLike,
    reading: Reading,
    groups: GroupsLike | None = None,
    annotated: tuple[str, ...] = (),
) -> Iterator["Scan"]:
    """Open a scan, and put the file's name before any complaint.

    A row named in `annotated` is the reference unless the user chose one.
    """
    finder = None
    if reading.reference is not None:
        finder = ReferenceFinder((str(reading.reference),))
    elif annotated:
        finder = ReferenceFinder(annotated, optional=True)
    grouping = None if groups is None else Groups(groups)
    with Spool[Rows]() as spool:
        scan = Scan(as_pieces(alignment, reading.alphabet), reading, finder, grouping, spool)
        with blaming(scan.first.source):
            yield scan


class Scan:
    """Reads its source once. What a later pass will need goes to a spool on the way."""

    def __init__(
        self,
        pieces: Iterator[Alignment],
        reading: Reading,
        finder: ReferenceFinder | None,
        groups: Groups | None,
        spool: Spool[Rows],
    ) -> None:
        self.first = next(pieces)
        self.reading, self.finder, self.groups, self._spool = reading, finder, groups, spool
        self._unread = map(self._admit, itertools.chain([self.first], pieces))

    def _admit(self, piece: Alignment) -> Rows:
        if self.finder:
            self.finder.watch(piece)
        if self.groups is None:
            return Rows(piece, np.zeros(len(piece), np.int64))
        groups = self.groups.of(piece)
        known = groups >= 0
        return Rows(piece, groups) if known.all() else Rows(piece.take(known), groups[known])

    def rows(self, *, again: bool) -> Iterator[Rows]:
        """Make a pass from the first row. Say whether another will follow."""
        unread = self._spool.recording(self._unread) if again else self._unread
        return (rows for rows in itertools.chain(self._spool, unread) if len(rows.piece))

    def numbering(self) -> Numbering:
        """Read as far as it takes to find the reference."""
        unread = self._spool.recording(self._unread)
        while self.finder and not self.finder.is_certain and next(unread, None):
            pass
        return numbering_from(self.finder, self.first.width)

    def count(
        self,
        coding: Coding,
        recode: Callable[[Bytes], Bytes] = lambda letters: letters,
        *,
        weights: str | None = None,
        again: bool = False,
    ) -> Counts:
        """Count the states of each column, after `recode` has made columns of its own."""
        weights = weights or self.reading.weights
        shape = (
            recode(self.first.letters[:1]).shape[1],
            len(self.groups.names) if self.groups else 1,
        )
        plain = ColumnCounter(coding, *shape)
        weighted = plain if weights == "none" else ColumnCounter(coding, *shape)

        def add(task: tuple[Rows, Callable[[], Ints] | None]) -> Floats:
            (piece, groups), weigh = task
            letters = recode(piece.letters)
            plain.add(letters, groups)
            if weigh is None:
                return np.zeros(2)
            weighted.add(letters, groups, whole := weigh())
            return np.array([whole.sum(dtype=float), np.square(whole, dtype=float).sum()])

        tasks = self.weighed(weights, again=again)
        total, squares = sum(thread_map(add, tasks, self.reading.threads), np.zeros(2))
        counts = plain.counts()
        if weights == "none":
            return Counts(counts, counts)
        # Henikoff's weights have no scale of their own, so their worth is Kish's.
        kish = total**2 / squares if squares else 0.0
        effective = self._identity_weights.sum() if weights == "identity" else kish
        return Counts(counts, weighted.counts(), float(effective))

    def weighed(
        self, weights: str, *, again: bool
    ) -> Iterator[tuple[Rows, Callable[[], Ints] | None]]:
        """Make a pass, giving with each piece a function that returns its rows' weights."""
        if weights == "none":
            return ((rows, None) for rows in self.rows(again=again))
        if weights == "henikoff":
            henikoff = self._henikoff

            def weigh(letters: Bytes) -> Ints:
                return whole_weights(henikoff.weights(letters), 1)

            return ((x, functools.partial(weigh, x.piece.letters)) for x in self.rows(again=again))
        whole = deque(whole_weights(self._identity_weights, self._identity_weights.sum() or 1))
        return (
            (rows, np.array([whole.popleft() for _ in rows.groups]).copy)
            for rows in self.rows(again=again)
        )

    @functools.cached_property
    def _henikoff(self) -> Henikoff:
        coding = capra_coding(self.first.alphabet)
        return Henikoff(self.count(coding, weights="none", again=True).plain.sum(axis=0), coding)

    @functools.cached_property
    def _identity_weights(self) -> Floats:
        letters, total = [], 0
        for piece, _ in self.rows(again=True):
            letters.append(piece.letters)
            if (total := total + len(piece)) > MAX_IDENTITY_ROWS:
                raise InputError(
                    f"identity weights compare every pair of rows, and are limited to "
                    f"{MAX_IDENTITY_ROWS:,} rows. Use --weights henikoff."
                )
        if not letters:
            return np.empty(0)
        reading, alphabet = self.reading, self.first.alphabet
        return identity_weights(
            np.concatenate(letters), alphabet, reading.identity, reading.threads
        )


def numbering_from(finder: ReferenceFinder | None, width: int) -> Numbering:
    return finder.numbering(width) if finder else Numbering(width)
