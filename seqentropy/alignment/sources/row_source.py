"""An alignment's rows as a source of counts."""

import contextlib
import dataclasses
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from seqentropy._support.arrays import Bools, Bytes, Ints
from seqentropy._support.threads import thread_map
from seqentropy.alignment.alignment_options import Selection
from seqentropy.alignment.counts import Counts, SiteCounter
from seqentropy.alignment.rows import Alignment
from seqentropy.alignment.sites import AlignmentInfo, Sites
from seqentropy.alignment.sources.passes import Replay
from seqentropy.alignment.sources.row_selection import RowBlock, RowLog, RowSelector
from seqentropy.alignment.states import END_GAP, TRIPLETS, States, states_of
from seqentropy.alignment.translation import Translation
from seqentropy.errors import InputError

_FEW_LETTERS = 200_000

SitesOf = Callable[[Bytes], Bytes]
"""Turns rows of letters into rows with a byte for each site to be counted."""


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows that count. They can be read once, or any number of times after `replayable`."""

    stream: Iterable[RowBlock]
    info: AlignmentInfo
    """Without the numbers of rows, which only a pass can tell."""
    selection: Selection
    selector: RowSelector
    log: RowLog
    cleanup: contextlib.ExitStack
    codons: Translation | None = None
    weights: Ints | None = None
    show_rows: int = 0

    @property
    def states(self) -> States:
        return states_of(self.info.alphabet, self.info.rna)

    @property
    def columns(self) -> range:
        """The columns that were asked for."""
        return self.info.numbering.columns_in(self.selection.range)

    def __iter__(self) -> Iterator[RowBlock]:
        """Make a pass over the rows."""
        above = 0
        for block in self.stream:
            rows = slice(above, above := above + len(block.piece))
            yield block if self.weights is None else block._replace(weight=self.weights[rows])

    def replayable(self) -> Self:
        """Return the same rows, kept in a temporary file as they are read."""
        if isinstance(self.stream, Replay):
            return self
        return dataclasses.replace(self, stream=Replay(self.stream, self.cleanup))

    def count(self, sites_of: SitesOf, states: States) -> tuple[Counts, AlignmentInfo]:
        """Make a pass that counts the states at each site."""
        counter, first_rows = self.tally(sites_of, states)
        groups = self.groups_in_order(counter.groups)
        counts = counter.counts(list(groups.values()) or [0])
        return counts, self.described(counts.rows, groups, first_rows)

    def tally(self, sites_of: SitesOf, states: States) -> tuple[SiteCounter, Alignment | None]:
        """Count on other threads while this one reads, and keep the rows that a figure shows."""
        counter = SiteCounter(states, is_weighted=self.weights is not None)
        shown: list[Alignment] = []

        def add(block: RowBlock) -> None:
            counter.add(sites_of(block.piece.letters), block.group, block.weight)

        def blocks() -> Iterator[RowBlock]:
            for block in self:
                if wanted := self.show_rows - sum(map(len, shown)):
                    shown.append(_as_written(block.piece.take(slice(wanted))))
                yield block

        deque(thread_map(add, blocks(), self.selection.threads, _is_small), maxlen=0)
        return counter, Alignment.joined(shown) if shown else None

    def groups_in_order(self, present: Collection[int]) -> dict[str, int]:
        """After a pass, return the groups that have rows, each with its number in `RowBlock`."""
        if not present:
            left_out = ", ".join(self.log.summary()) or "none has a group"
            raise InputError(f"no row is left to count: {left_out}.")
        if not (grouping := self.selector.grouping):
            return {}
        numbers = {name: x for name, x in self.log.group_numbers.items() if x in present}
        return {name: numbers[name] for name in grouping.in_order(list(numbers))}

    def described(
        self, rows: Ints, groups: Iterable[str], first_rows: Alignment | None
    ) -> AlignmentInfo:
        return dataclasses.replace(
            self.info,
            rows=int(rows.sum()),
            group_rows=dict(zip(groups, rows.tolist(), strict=False)),
            first_rows=first_rows,
            excluded_ids=tuple(self.log.exclusions_found),
            remarks=self.log.summary(),
        )

    def all_columns(self, columns: range | None = None) -> Sites:
        """Make a pass that counts some columns, by default those that were asked for."""
        columns = self.columns if columns is None else columns
        chosen, letters = slice(columns.start, columns.stop), self.info.numbering.letters
        counts, info = self.count(lambda rows: rows[:, chosen], self.states)
        index = np.arange(columns.start, columns.stop)
        if translation := self.info.translation:
            self._check_frame(translation.take(index), counts.pattern, counts.residues)
        return Sites(counts, index, info, None, None if letters is None else letters[chosen])

    def count_columns(self) -> Iterator[Sites]:
        return self.all_columns().blocks()

    def count_codons(self) -> Iterator[Sites]:
        assert self.codons is not None, "the rows were opened for their columns"
        counts, info = self.count(self.codons.triplets_of, TRIPLETS)
        amino_acids = self.codons.amino_acid_counts(counts)
        self._check_frame(self.codons, amino_acids.pattern, amino_acids.residues)
        letters = info.numbering.letters
        letters = None if letters is None else self.codons.amino_acids_of(letters[None])[0]
        return Sites(counts, np.arange(len(counts)), info, self.codons, letters).blocks()

    def with_main_columns(self) -> tuple[Self, Ints]:
        """Return the reference's columns, or else those with more residues than inner gaps.

        The second takes a pass, and the rows that come back can then be read again.
        """
        numbering = self.info.numbering
        if numbering.reference is not None:
            return self, np.flatnonzero(~np.isnan(numbering.coordinates))
        rows = self.replayable()
        counts, _ = rows.count(lambda letters: letters, rows.states)
        return rows, np.flatnonzero(is_main_column(counts))

    def _check_frame(self, codons: Translation, pattern: Ints, amino_acids: Ints) -> None:
        pooled = amino_acids.sum(axis=1)
        counted, consensus = pooled.sum(axis=1)[pattern], pooled.argmax(axis=1)[pattern]
        is_chosen = self.selection.gene is not None
        codons.check_frame(counted, consensus, self.info.file, chosen=is_chosen)


def is_main_column(counts: Counts) -> Bools:
    return np.asarray(counts.counted.sum(axis=1) > counts.gaps.sum(axis=1))[counts.pattern]


def _is_small(block: RowBlock) -> bool:
    return block.piece.letters.size < _FEW_LETTERS


def _as_written(piece: Alignment) -> Alignment:
    letters = np.where(piece.letters == END_GAP, ord("-"), piece.letters).astype(np.uint8)
    return dataclasses.replace(piece, letters=letters)
