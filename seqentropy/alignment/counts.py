"""Counts by site, group and state: what every source gives and every view takes."""

import dataclasses
import functools
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Bools, Bytes, Ints, Texts, text_array
from seqentropy.alignment._counts import assign_slots, count_differences
from seqentropy.alignment.states import States
from seqentropy.errors import InputError

Value = TypeVar("Value", bound=np.generic)

MAX_COUNTS = 250_000_000
_COUNTS_PER_BLOCK = 1 << 19
_CELLS_PER_ROW = 8


@dataclass(frozen=True, eq=False)
class Counts:
    """Site `i` has the counts ``plain[pattern[i]]``, by group and state.

    Nearly all sites of a genome are constant, and those share a few patterns. So a view applies
    its formula to the patterns, and only then gives each site its value.
    """

    pattern: Ints
    plain: Ints
    """By pattern, group and state. The last two states are the gap and missing data."""
    weighted: Ints
    """The same with sequence weights, in no particular unit. Without them, `plain` itself."""
    states: States

    def __len__(self) -> int:
        return len(self.pattern)

    @property
    def residues(self) -> Ints:
        """The weighted count of each residue."""
        return self.weighted[..., :-2]

    @functools.cached_property
    def counted(self) -> Ints:
        return np.asarray(self.plain[..., :-2].sum(axis=2))

    @property
    def gaps(self) -> Ints:
        return self.plain[..., -2]

    @property
    def missing(self) -> Ints:
        return self.plain[..., -1]

    @property
    def rows(self) -> Ints:
        """The rows of each group, for a source whose every site has them all."""
        return np.asarray(self.plain[self.pattern[0]].sum(axis=1))

    def varies(self, *, with_gaps: bool = False) -> Bools:
        """Say of each site whether all rows together have two states or more."""
        seen = self.plain[..., : -1 if with_gaps else -2].any(axis=1)
        return np.asarray(np.count_nonzero(seen, axis=1) > 1)[self.pattern]

    def per_row(self, values: NDArray[Value]) -> NDArray[Value]:
        """Lay values by pattern and group out as a table's rows: each site's groups in turn."""
        return values[self.pattern].reshape(-1, *values.shape[2:])

    def consensus(self) -> Texts:
        """Return the commonest residue by pattern and group, the alphabetically first of equals."""
        symbols, order = self.states.symbols, self.states.in_alphabetical_order
        best = np.where(self.counted > 0, self.residues[..., order].argmax(axis=2), -1)
        return text_array([*(symbols[state] for state in order), None])[best]

    def take(self, sites: Bools | Ints | slice) -> Self:
        """Keep some sites, and only the patterns that they use."""
        pattern = self.pattern[sites]
        is_used = np.zeros(len(self.plain), bool)
        is_used[pattern] = True
        return self._with_patterns(is_used, (np.cumsum(is_used) - 1)[pattern])

    def blocks(self) -> Iterator[slice]:
        """Cut the sites into blocks whose table is of modest size."""
        patterns, groups, states = self.plain.shape
        cells_per_site = groups * (_CELLS_PER_ROW + states * min(patterns / len(self), 1))
        size = int(_COUNTS_PER_BLOCK / cells_per_site) + 1
        return (slice(start, start + size) for start in range(0, len(self), size))

    def _with_patterns(self, kept: Bools, pattern: Ints) -> Self:
        plain = self.plain[kept]
        weighted = plain if self.weighted is self.plain else self.weighted[kept]
        return dataclasses.replace(self, pattern=pattern, plain=plain, weighted=weighted)


class SiteCounter:
    """Counts rows, in memory that follows the sites that differ from the first row.

    Weights are whole numbers, so that no order of rows or threads can change a digit.
    """

    def __init__(self, states: States, *, is_weighted: bool) -> None:
        self._states, self._lock = states, threading.Lock()
        self._model = np.empty(0, np.uint8)
        self._slots, self._used = np.empty(0, np.int32), 1
        # The first axis tells plain counts from weighted ones.
        self._counts = np.zeros((1 + is_weighted, 0, 0, states.missing + 1), np.int64)
        self._totals = np.zeros((1 + is_weighted, 0), np.int64)

    def add(self, letters: Bytes, groups: Ints, weights: Ints | None) -> None:
        letters, codes = np.ascontiguousarray(letters), self._states.codes
        ones = np.ones(len(letters), np.int64)
        with self._lock:
            if not len(self._model):
                self._model, self._slots = letters[0].copy(), np.zeros(len(letters[0]), np.int32)
            self._used = assign_slots(letters, self._model, codes, self._slots, self._used)
            self._make_room(int(groups.max()) + 1)
            for kind, own in enumerate([ones] if weights is None else [ones, weights]):
                counts = self._counts[kind]
                count_differences(letters, self._model, codes, self._slots, own, groups, counts)
                np.add.at(self._totals[kind], groups, own)

    @property
    def groups(self) -> list[int]:
        """The groups that have rows."""
        return [int(group) for group in np.flatnonzero(self._totals[0])]

    def counts(self, groups: Sequence[int]) -> Counts:
        """Return the counts of some groups. The first patterns are those of constant sites."""
        states = self._states.missing + 1
        model = self._states.codes[self._model]
        varied = np.flatnonzero(self._slots)
        pattern = model.astype(np.int64)
        pattern[varied] = np.arange(states, states + len(varied))
        own_state = np.concatenate([np.arange(states), model[varied]])
        counts = np.zeros((len(self._counts), len(own_state), len(groups), states), np.int64)
        for index, group in enumerate(groups):
            own = counts[:, :, index]
            own[:, states:] = self._counts[:, group, self._slots[varied]]
            skipped = self._totals[:, group, None] - own.sum(axis=2)
            own[:, np.arange(len(own_state)), own_state] += skipped
        plain = counts[0]
        return Counts(pattern, plain, counts[1] if len(counts) > 1 else plain, self._states)

    def _make_room(self, groups: int) -> None:
        kinds, old_groups, old_slots, states = self._counts.shape
        if groups <= old_groups and self._used <= old_slots:
            return
        if max(groups, old_groups) * self._used * states > MAX_COUNTS:
            raise InputError(
                f"{max(groups, old_groups):,} groups × {self._used:,} sites that vary × {states} "
                f"states pass the limit of {MAX_COUNTS:,} counts. Use fewer groups, or `range`."
            )
        # Growing by half keeps the copying in proportion to the counts.
        groups = old_groups if groups <= old_groups else max(groups, old_groups * 5 // 4)
        slots = old_slots if self._used <= old_slots else self._used * 3 // 2
        counts = np.zeros((kinds, groups, min(slots, len(self._slots) + 1), states), np.int64)
        counts[:, :old_groups, :old_slots] = self._counts
        self._counts, self._totals = (
            counts,
            np.pad(self._totals, [(0, 0), (0, groups - old_groups)]),
        )
