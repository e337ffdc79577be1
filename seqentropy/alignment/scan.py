"""Passing over an alignment's rows: finding the reference, grouping, weighting and counting."""

import functools
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Bytes, Floats, Ints
from seqentropy._support.spool import Spool
from seqentropy._support.threads import peek, thread_map
from seqentropy.alignment.counts import Coding, ColumnCounter, Counts
from seqentropy.alignment.finder import ReferenceFinder
from seqentropy.alignment.groups import Groups, GroupsLike
from seqentropy.alignment.reference import Numbering, Range, parse_range
from seqentropy.alignment.rows import Alignment, AlignmentLike, as_pieces
from seqentropy.alignment.weights import (
    MAX_IDENTITY_ROWS,
    WEIGHTS,
    Henikoff,
    capra_coding,
    identity_weights,
    whole_weights,
)
from seqentropy.errors import (
    InputError,
    OptionError,
    errors_in_file,
    require_between,
    require_choice,
)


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
            raise OptionError("`identity` has no effect without `weights='identity'`.")
        if self.range is not None:
            parse_range(self.range)


class Rows(NamedTuple):
    """A piece of an alignment without the rows that have no group."""

    piece: Alignment
    groups: Ints
    above: int
    """How many such rows came before."""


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
        with errors_in_file(scan.first.source):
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
        self.first, pieces = peek(pieces)
        self.reading, self.finder, self.groups, self._spool = reading, finder, groups, spool
        self._admitted = 0
        self._unread = map(self._admit, pieces)

    def _admit(self, piece: Alignment) -> Rows:
        if self.finder:
            self.finder.watch(piece)
        with errors_in_file(piece.source):
            groups = self.groups.of(piece) if self.groups else np.zeros(len(piece), np.int64)
        known = groups >= 0
        rows = Rows(piece if known.all() else piece.take(known), groups[known], self._admitted)
        self._admitted += len(rows.piece)
        return rows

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

        weigh = self.weigher(weights)

        def add(rows: Rows) -> Floats:
            """Count some rows, and return the sums of their weights and of those squared."""
            letters, own = recode(rows.piece.letters), weigh(rows)
            plain.add(letters, rows.groups)
            if weighted is not plain:
                weighted.add(letters, rows.groups, own)
            return np.array([own.sum(dtype=float), np.square(own, dtype=float).sum()])

        sums = thread_map(add, self.rows(again=again), self.reading.threads)
        total, squares = sum(sums, np.zeros(2))
        counts = plain.counts()
        if weights == "none":
            return Counts(counts, counts)
        # Henikoff's weights have no scale of their own, so their worth is Kish's.
        kish = total**2 / squares if squares else 0.0
        effective = self._identity_weights.sum() if weights == "identity" else kish
        return Counts(counts, weighted.counts(), float(effective))

    def weigher(self, weights: str) -> Callable[[Rows], Ints]:
        """Make any pass that the weights need, and return what gives rows their whole weights."""
        if weights == "henikoff":
            henikoff = self._henikoff
            return lambda rows: whole_weights(henikoff.weights(rows.piece.letters), 1)
        if weights == "identity":
            every = whole_weights(self._identity_weights, self._identity_weights.sum() or 1)
            return lambda rows: every[rows.above :][: len(rows.piece)]
        return lambda rows: np.ones(len(rows.piece), np.int64)

    @functools.cached_property
    def _henikoff(self) -> Henikoff:
        coding = capra_coding(self.first.alphabet)
        return Henikoff(self.count(coding, weights="none", again=True).plain.sum(axis=0), coding)

    @functools.cached_property
    def _identity_weights(self) -> Floats:
        letters, total = [], 0
        for piece, _, _ in self.rows(again=True):
            letters.append(piece.letters)
            if (total := total + len(piece)) > MAX_IDENTITY_ROWS:
                raise InputError(
                    f"identity weights compare every pair of rows, and are limited to "
                    f"{MAX_IDENTITY_ROWS:,} rows. Use `weights='henikoff'`."
                )
        if not letters:
            return np.empty(0)
        reading, alphabet = self.reading, self.first.alphabet
        return identity_weights(
            np.concatenate(letters), alphabet, reading.identity, reading.threads
        )


def numbering_from(finder: ReferenceFinder | None, width: int) -> Numbering:
    return finder.numbering(width) if finder else Numbering(width)
