"""Choosing an alignment's rows as they go by once: exclusions, groups, end gaps and coverage."""

import dataclasses
import functools
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Bools, Ints
from seqentropy.alignment._counts import mark_end_gaps
from seqentropy.alignment.groups import MAX_GROUPS, Grouping, GroupMatches
from seqentropy.alignment.ids import IdIndex, Match, first_word, unversioned
from seqentropy.alignment.reference import Candidates, ReferenceName
from seqentropy.alignment.rows import Alignment
from seqentropy.alignment.states import END_GAP, states_of
from seqentropy.alignment.translation import Translation
from seqentropy.errors import InputError, errors_in_file, plural, quoted_list


class RowBlock(NamedTuple):
    """Some of the rows that count, with their letters as they are counted."""

    piece: Alignment
    group: Ints
    weight: Ints | None = None

    def take(self, rows: Bools) -> "RowBlock":
        return self if rows.all() else RowBlock(self.piece.take(rows), self.group[rows])


@dataclass
class RowLog:
    """What has been seen of the rows so far."""

    candidates: Candidates = field(default_factory=Candidates)
    matches: GroupMatches = field(default_factory=GroupMatches)
    group_numbers: dict[str, int] = field(default_factory=dict)
    exclusions_found: dict[str, Match] = field(default_factory=dict)
    excluded: int = 0
    fragments: int = 0
    remarks: dict[str, None] = field(default_factory=dict)

    def summary(self) -> tuple[str, ...]:
        left_out = {"excluded": self.excluded, "under the coverage": self.fragments}
        counts = (f"{plural(rows, 'row')} {why}" for why, rows in left_out.items() if rows)
        return (*self.remarks, *counts)


@dataclass(frozen=True)
class RowSelector:
    """The rules for choosing rows, once the reference and the groups are settled."""

    reference: tuple[ReferenceName, Alignment] | None
    exclude: tuple[str, ...]
    grouping: Grouping | None
    keep_end_gaps: bool
    translation: Translation | None
    is_one_of_several: bool

    def select(self, pieces: Iterable[Alignment], log: RowLog) -> Iterator[RowBlock]:
        for piece in pieces:
            with errors_in_file(piece.source):
                block = self._chosen(piece, log)
            if len(block.piece):
                yield block._replace(piece=self._as_counted(block.piece))

    def report(self, log: RowLog, file: str) -> None:
        """Once all rows have gone by, refuse or point out the names that found no row."""
        if self.reference:
            self.reference[0].confirm(self.reference[1], log.candidates)
        if not self.is_one_of_several:
            require_excluded(self.exclude, log.exclusions_found)
        if self.grouping:
            self.grouping.report(log.matches, file)

    def _chosen(self, piece: Alignment, log: RowLog) -> RowBlock:
        log.remarks |= dict.fromkeys(piece.remarks)
        for match, row in self.reference[0].matches(piece) if self.reference else ():
            log.candidates.add(match, row)
        excluded = self._excluded(piece, log)
        group = np.zeros(len(piece), np.int64)
        if self.grouping:
            names = [self.grouping.group_of(title, log.matches) for title in piece.titles]
            group = _numbered(names, log.group_numbers)
            ungrouped = (group < 0) & ~excluded
            log.matches.ungrouped += int(ungrouped.sum())
            if ungrouped.any() and len(log.matches.ungrouped_ids) < 5:
                log.matches.ungrouped_ids += piece.ids[ungrouped][:5].tolist()
        return RowBlock(piece, group).take((group >= 0) & ~excluded)

    def _excluded(self, piece: Alignment, log: RowLog) -> Bools:
        """An id excludes the rows that match it best: P1, and not P1.2 beside it."""
        excluded, matches = np.zeros(len(piece), bool), defaultdict(list)
        for row, title in enumerate(piece.titles) if self.exclude else ():
            if self._exclusions.find(title):  # rare, so only now is each id tried by itself
                for name in self.exclude:
                    if unversioned(first_word(name)) in title and (
                        found := IdIndex([name]).find(title)
                    ):
                        matches[name].append((found[0], row))
        for name, own in matches.items():
            best = max(match for match, _ in own)
            if best > log.exclusions_found.setdefault(name, best):
                raise InputError(
                    f"`exclude` has left out a row whose name is like '{name}', but a later row "
                    "fits that better. Put that row first, or give its whole header."
                )
            excluded[[row for match, row in own if match == log.exclusions_found[name]]] = True
        log.excluded += int(excluded.sum())
        return excluded

    @functools.cached_property
    def _exclusions(self) -> IdIndex:
        return IdIndex(self.exclude)

    def _as_counted(self, piece: Alignment) -> Alignment:
        alphabet = piece.alphabet
        has_end_gaps = (alphabet.codes[piece.letters[:, [0, -1]]] == alphabet.gap).any()
        if has_end_gaps and not self.keep_end_gaps:
            piece = dataclasses.replace(piece, letters=piece.letters.copy())
            mark_end_gaps(piece.letters, alphabet.codes, alphabet.gap, END_GAP)
        return self.translation.apply(piece) if self.translation else piece


def require_excluded(ids: Iterable[str], found: Container[str]) -> None:
    if absent := [name for name in ids if name not in found]:
        raise InputError(f"no row is named {quoted_list(absent)}, as `exclude` asks.")


def well_covered(
    blocks: Iterable[RowBlock], columns: Ints, min_coverage: float, log: RowLog
) -> Iterator[RowBlock]:
    """Keep the rows that have residues in at least a share of some columns."""
    for block in blocks:
        states, letters = states_of(block.piece.alphabet), block.piece.letters
        letters = letters if len(columns) == letters.shape[1] else letters.take(columns, axis=1)
        # Translating bytes is several times as fast as indexing a table with them.
        is_residue = letters.tobytes().translate((states.codes < states.gap).tobytes())
        residues = np.count_nonzero(np.frombuffer(is_residue, bool).reshape(letters.shape), axis=1)
        is_kept = residues >= min_coverage * len(columns) - 1e-9
        log.fragments += int(np.count_nonzero(~is_kept))
        if is_kept.any():
            yield block.take(is_kept)


def _numbered(names: list[str | None], numbers: dict[str, int]) -> Ints:
    """Number groups by their first appearance, with -1 for none."""
    groups = [-1 if x is None else numbers.setdefault(x, len(numbers)) for x in names]
    if len(numbers) > MAX_GROUPS:
        raise InputError(
            f"there are over {MAX_GROUPS:,} groups, which is the most that can be compared. "
            f"They begin {quoted_list(numbers, 3)}: is that the right column or field?"
        )
    return np.array(groups, np.int64)
