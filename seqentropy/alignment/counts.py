"""Counting the letters of each column, in memory that does not grow with the rows."""

import threading
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, Texts, text_array
from seqentropy.alignment._counts import count_departures
from seqentropy.alignment.groups import Groups
from seqentropy.alphabet import Alphabet
from seqentropy.errors import InputError

MAX_CELLS = 250_000_000


class Coding(NamedTuple):
    """Bytes to states: `size` residues, then the gap, then missing."""

    codes: Bytes
    size: int
    keep_end_gaps: bool = True

    @classmethod
    def of(cls, alphabet: Alphabet, keep_end_gaps: bool) -> "Coding":
        return cls(alphabet.codes, alphabet.size, keep_end_gaps)


class Counts(NamedTuple):
    """By group, column and state."""

    plain: Ints
    weighted: Ints
    """In no particular unit. It is `plain` itself where there are no weights."""
    effective: float | None = None
    """How many independent rows the weighted ones are worth."""

    @property
    def rows(self) -> int:
        return int(self.plain[:, 0].sum())

    def of_present(self, groups: Groups | None) -> tuple["Counts", Texts | None]:
        """Keep the groups that have rows, and return their names too."""
        if groups is None:
            return self, None
        present = groups.present()
        kept = Counts(self.plain[present], self.weighted[present], self.effective)
        return kept, text_array(groups.names)[present]


def by_site(counts: Ints, columns: Ints) -> Ints:
    """Lay counts out as a table's rows: for each of some columns, each group in turn."""
    return np.reshape(counts[:, columns].swapaxes(0, 1), (-1, counts.shape[2]))


def consensus_of(counts: Ints, symbols: str) -> Texts:
    """Return each row's commonest symbol, the earlier of equals, or `None` where it has none."""
    return text_array([*symbols, None])[np.where(counts.any(axis=1), counts.argmax(axis=1), -1)]


class ColumnCounter:
    """Sums whole-number weights, so that no order of rows or threads can change a digit."""

    def __init__(self, coding: Coding, width: int, groups: int = 1) -> None:
        if groups * width * (coding.size + 2) > MAX_CELLS:
            raise InputError(
                f"{groups:,} groups × {width:,} columns × {coding.size + 2} states pass the limit "
                f"of {MAX_CELLS:,} counts. Use fewer groups, or split the alignment."
            )
        self._coding = coding
        self._departures = np.zeros((groups, width, coding.size + 2), np.int64)
        self._totals = np.zeros(groups, np.int64)
        self._model: Bytes | None = None
        self._lock = threading.Lock()

    def add(self, letters: Bytes, groups: Ints, weights: Ints | None = None) -> None:
        weights = np.ones(len(letters), np.int64) if weights is None else weights
        letters, (codes, gap, keep_end_gaps) = np.ascontiguousarray(letters), self._coding
        end_gap = gap if keep_end_gaps else gap + 1
        with self._lock:
            model = self._model = letters[0].copy() if self._model is None else self._model
            count_departures(letters, model, codes, weights, groups, gap, end_gap, self._departures)
            np.add.at(self._totals, groups, weights)

    def counts(self) -> Ints:
        """Return the counts by group, column and state."""
        counts = self._departures
        if self._model is not None:
            skipped = self._totals[:, None] - counts.sum(axis=2)
            counts[:, np.arange(counts.shape[1]), self._coding.codes[self._model]] += skipped
        return counts
