"""Words of k residues as a source of counts: a site's states are the words that start there."""

import dataclasses
import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Bools, Bytes, Ints, Texts, text_array
from seqentropy._support.threads import thread_map
from seqentropy.alignment.counts import Counts
from seqentropy.alignment.sites import Sites
from seqentropy.alignment.sources.column_store import ColumnStore
from seqentropy.alignment.sources.row_source import Rows
from seqentropy.alignment.states import States
from seqentropy.errors import InputError
from seqentropy.sequence.kmers import require_kmer_size

_INSERTION_FOLLOWS = 0x80
_WORDS_AT_ONCE = 1 << 17
_WITH_GAP, _WITH_MISSING = np.uint64(2**64 - 2), np.uint64(2**64 - 1)


@dataclass(frozen=True, eq=False)
class SiteKmerCounts(Counts):
    """The states of each pattern are its own words, in alphabetical order."""

    kmers: NDArray[np.uint64]
    """By pattern and state, with a digit for each letter of `states.symbols`."""
    k: int

    def consensus(self) -> Texts:
        best = np.take_along_axis(self.kmers, self.residues.argmax(axis=2), axis=1)
        letters = np.array(self.states.symbols, "S1")
        places = len(letters) ** np.arange(self.k - 1, -1, -1).astype(np.uint64)
        spelled = letters[best[..., None] // places % np.uint64(len(letters))].view(f"S{self.k}")
        words = text_array(spelled.astype(str).ravel().tolist()).reshape(best.shape)
        return np.where(self.counted > 0, words, np.array(None))

    def _with_patterns(self, kept: Bools, pattern: Ints) -> "SiteKmerCounts":
        return dataclasses.replace(super()._with_patterns(kept, pattern), kmers=self.kmers[kept])


def count_kmers(rows: Rows, k: int) -> Iterator[Sites]:
    """Yield the chosen columns, each with the words of `k` main columns that start there.

    A row counts if it has a residue in each of those columns, and none between them.
    """
    require_kmer_size(k, rows.info.alphabet)
    rows, main = rows.replayable().with_main_columns()
    if k > len(main):
        raise InputError(f"`k` is {k}, but the alignment has only {len(main):,} main columns.")
    columns = rows.all_columns()
    low, high = np.searchsorted(main, [rows.columns.start, rows.columns.stop])
    main = main[low : high + k - 1]
    states = _in_alphabetical_order(rows.states, k)
    store = ColumnStore(rows, functools.partial(_main_states, states, main))
    group = np.zeros(len(store.group), np.int64)
    for index, name in enumerate(columns.info.group_rows):
        group[store.group == rows.log.group_numbers[name]] = index

    def count(stripe: tuple[int, Bytes]) -> Sites:
        """Words are counted at the main columns. The columns between them have none."""
        first, letters = stripe
        starts = main[first : first + len(letters) - k + 1]
        is_last = first + len(letters) >= len(main)
        end = rows.columns.stop if is_last else main[first + len(starts)]
        own = np.arange(starts[0] if first else rows.columns.start, end)
        pattern = np.full(len(own), len(starts))
        pattern[starts - own[0]] = np.arange(len(starts))
        counts = _count(_kmers_of(letters, states, k), pattern, group, rows.weights, states, k)
        chosen = own - rows.columns.start
        residues = None if columns.reference_letters is None else columns.reference_letters[chosen]
        return Sites(counts, own, columns.info, None, residues)

    stripes = store.stripes(_WORDS_AT_ONCE // (int(group.max()) + 1), overlap=k - 1)
    if len(main) < k:
        raise InputError(f"no word of {k} letters starts in the range.")
    return thread_map(count, stripes, rows.selection.threads)


def _in_alphabetical_order(states: States, k: int) -> States:
    symbols = [states.symbols[state] for state in states.in_alphabetical_order]
    new = [*map(symbols.index, states.symbols), states.gap, states.missing]
    return States(tuple(symbols), np.array(new, np.uint8)[states.codes], states.possible**k)


def _main_states(states: States, main: Ints, letters: Bytes) -> Bytes:
    """Keep the main columns' states, marking each that the row follows with an insertion."""
    if not len(main):
        return letters[:, :0]
    codes = states.codes[letters[:, main[0] : main[-1] + 1]]
    if codes.shape[1] == len(main):
        return codes
    inserted = codes != states.gap
    inserted[:, main - main[0]] = False
    follows = np.logical_or.reduceat(inserted, main - main[0], axis=1)
    return np.asarray(codes[:, main - main[0]] | follows * np.uint8(_INSERTION_FOLLOWS))


def _kmers_of(letters: Bytes, states: States, k: int) -> NDArray[np.uint64]:
    """Number the word at each site and row. The last site, beyond these, has no word."""
    sites, codes = len(letters) - k + 1, letters & ~np.uint8(_INSERTION_FOLLOWS)
    kmers = np.zeros((sites + 1, letters.shape[1]), np.uint64)
    worst, marks = np.zeros((2, sites, letters.shape[1]), np.uint8)
    for place in range(k):
        kmers[:-1] *= np.uint64(len(states.symbols))
        kmers[:-1] += codes[place : place + sites]
        np.maximum(worst, codes[place : place + sites], out=worst)
        marks |= letters[place : place + sites] if place < k - 1 else 0
    kmers[:-1][(worst == states.gap) | (marks >= _INSERTION_FOLLOWS)] = _WITH_GAP
    kmers[:-1][worst == states.missing] = kmers[-1] = _WITH_MISSING
    return kmers


def _count(
    kmers: NDArray[np.uint64],
    pattern: Ints,
    group: Ints,
    weights: Ints | None,
    states: States,
    k: int,
) -> SiteKmerCounts:
    """Sort each site's words, so that a word's state is its rank among the distinct ones."""
    is_plain = weights is None and not group.any()
    order = np.zeros((1, 1), np.int64) if is_plain else np.argsort(kmers, axis=1)
    ranked = np.sort(kmers, axis=1) if is_plain else np.take_along_axis(kmers, order, axis=1)
    state = np.zeros(ranked.shape, np.int64)
    np.cumsum(ranked[:, 1:] != ranked[:, :-1], axis=1, out=state[:, 1:])
    distinct = int(state.max()) + 1
    words = np.zeros((len(kmers), distinct + 2), np.uint64)
    state[ranked == _WITH_GAP], state[ranked == _WITH_MISSING] = distinct, distinct + 1
    np.put_along_axis(words, state, ranked, axis=1)
    shape = len(kmers), int(group.max()) + 1, distinct + 2
    cell = ((np.arange(len(kmers))[:, None] * shape[1] + group[order]) * shape[2] + state).ravel()
    plain = weighted = np.bincount(cell, minlength=np.prod(shape)).reshape(shape)
    if weights is not None:
        weighted = np.zeros(shape, np.int64)
        np.add.at(weighted.reshape(-1), cell, weights[order].ravel())
    return SiteKmerCounts(pattern, plain, weighted, states, words, k)
