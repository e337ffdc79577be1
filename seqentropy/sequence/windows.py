"""Entropy in sliding windows.

A window whose n k-mers have the counts c has the entropy (n log n - Σ c log c) / n. Sliding it by
one letter changes two counts, and so only two terms of the sum.
"""

import functools
import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Bytes, Floats, Ints, c_log_c, offsets_of
from seqentropy._support.threads import thread_map
from seqentropy.alphabet import GAPS
from seqentropy.errors import warn
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.sequence._kmers import number_kmers
from seqentropy.sequence._windows import slide
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.objects import name_of
from seqentropy.sequence.records import Sequences
from seqentropy.sequence.regions import RegionsLike, as_regions
from seqentropy.sequence.selection import Selection, map_inputs
from seqentropy.sequence.short import short_sequence
from seqentropy.sequence.window_layout import (
    Runs,
    WindowOptions,
    in_pieces,
    lay_out,
    lay_out_one,
    window_options,
)
from seqentropy.sequence.window_table import Windows, unfilled


def window_entropy(
    sequence: Sequences,
    *,
    window: int | None = None,
    step: int | None = None,
    k: int = 1,
    partial: bool = False,
    region: RegionsLike | None = None,
    flank: int = 0,
    base: Base = 2,
    alphabet: str = "auto",
    threads: int | None = None,
) -> Windows:
    """Return the entropy of the letters or k-mers in each window, in bits by default.

    Only whole windows are measured, but a sequence shorter than one gets a single row.

    Parameters
    ----------
    sequence
        One sequence, or many as `sequence_table` takes them.
    window
        Width in letters: by default 100 for DNA and 12 for protein.
    step
        Distance between windows: by default a tenth of the width.
    partial
        Add the next window, cut at the end, if letters were left over.
    region, flank
        As for `sequence_table`. Windows start at a region's start.
    k, base, alphabet, threads
        As for `sequence_table`.

    Returns
    -------
    Windows
        `entropy` is NaN where under half of a window's k-mers hold only residues.

    Examples
    --------
    >>> windows = window_entropy("ACGTAAAA", window=4, step=4)
    >>> windows.start, windows.entropy
    (array([0, 4]), array([2., 0.]))
    """
    settings = window, step, k, partial, base
    if (
        region is None
        and not flank
        and threads is None
        and (short := short_sequence(sequence, alphabet))
    ):
        return _of_short_sequence(sequence, short[0], window_options(short[1], *settings))
    job = functools.partial(_of_input, settings, threads, in_blocks=False)
    return Windows.joined(map_inputs(job, sequence, as_regions(region, flank), alphabet))


def stream_window_entropy(
    records: Sequences,
    *,
    window: int | None = None,
    step: int | None = None,
    k: int = 1,
    partial: bool = False,
    region: RegionsLike | None = None,
    flank: int = 0,
    base: Base = 2,
    alphabet: str = "auto",
    threads: int | None = None,
) -> Iterator[Windows]:
    """Yield the rows of `window_entropy` in blocks, so that a genome's need not fit in memory.

    Parameters
    ----------
    records
        One sequence, or many as `sequence_table` takes them.
    window, step, k, partial, region, flank, base, alphabet, threads
        As for `window_entropy`.

    Returns
    -------
    iterator of Windows
        At least one block. `write` and `plot.windows` take the iterator.

    Examples
    --------
    >>> import seqentropy as se
    >>> se.write(se.stream_window_entropy(se.read_sequences("data/lambda.fa")), "lambda.bedgraph")
    """
    job = functools.partial(_of_input, (window, step, k, partial, base), threads, in_blocks=True)
    return map_inputs(job, records, as_regions(region, flank), alphabet)


class FixedPoint(NamedTuple):
    """c log₂ c for every count that a window can hold, as integers with `unit` to the bit.

    A sum of integers cannot drift, so no value depends on where the sliding began.
    """

    c_log_c: Ints
    rise: Ints
    unit: float


@functools.lru_cache(maxsize=4)
def fixed_point(most: int) -> FixedPoint:
    values = c_log_c(np.arange(most + 2))
    unit = 2.0 ** (60 - math.ceil(math.log2(values[-1])))
    whole = np.rint(values * unit).astype(np.int64)
    return FixedPoint(whole, np.diff(whole), unit)


def _slide(
    letters: Bytes | bytes,
    layout: Ints,
    options: WindowOptions,
    entropy: Floats,
    skipped: NDArray[np.int32],
) -> None:
    """Fill in the windows of some runs. The rows of `layout` are their offsets, repeats, widths."""
    alphabet = options.alphabet
    kmers, highest = number_kmers(letters, alphabet.codes, alphabet.size, options.k)
    terms, rise, per_bit = fixed_point(options.window)
    unit = per_bit * nats_per_unit(options.base) / math.log(2)
    slide(kmers, highest, layout, options.k, options.step, terms, rise, unit, skipped, entropy)


def _fill(
    batch: Batch, runs: Runs, options: WindowOptions, entropy: Floats, skipped: NDArray[np.int32]
) -> None:
    if len(runs):
        low, high = (
            runs.offset[0],
            (runs.offset + (runs.repeats - 1) * options.step + runs.width).max(),
        )
        layout = np.array([runs.offset - low, runs.repeats, runs.width])
        _slide(batch.letters[low:high], layout, options, entropy, skipped)


def window_blocks(
    selection: Selection, options: WindowOptions, threads: int | None
) -> Iterator[Windows]:
    """Yield the windows of a batch in blocks of modest size."""

    def measured(runs: Runs) -> Windows:
        windows = unfilled(runs, options)
        _fill(selection.batch, runs, options, windows.entropy, windows.skipped)
        return windows

    return thread_map(measured, in_pieces(lay_out(selection, options), options), threads)


def _in_one_block(selection: Selection, options: WindowOptions, threads: int | None) -> Windows:
    """Let the threads fill one array, since joining their blocks would take as long again."""
    windows = unfilled(lay_out(selection, options), options)
    pieces = list(in_pieces(windows.runs, options))
    edges = offsets_of(np.array([piece.repeats.sum() for piece in pieces]))

    def fill(number: int) -> None:
        rows = slice(edges[number], edges[number + 1])
        _fill(
            selection.batch, pieces[number], options, windows.entropy[rows], windows.skipped[rows]
        )

    deque(thread_map(fill, range(len(pieces)), threads), maxlen=0)
    return windows


def _of_short_sequence(sequence: Sequences, text: str, options: WindowOptions) -> Windows:
    whole, has_shorter = options.windows_in(len(text))
    done = whole * options.step
    layout = np.array(((0, done), (whole, has_shorter), (options.window, len(text) - done)))
    entropy, skipped = np.empty(whole + has_shorter), np.zeros(whole + has_shorter, np.int32)
    _slide(text.encode(), layout, options, entropy, skipped)
    runs = functools.partial(lay_out_one, name_of(sequence, 1), text, options)
    return Windows(entropy, skipped, runs, options)


def _of_input(
    settings: tuple[int | None, int | None, int, bool, Base],
    threads: int | None,
    selections: Iterator[Selection],
    in_blocks: bool,
) -> Iterator[Windows]:
    rows = _AlignedRows()
    for selection in selections:
        options = window_options(selection.batch.alphabet, *settings)
        rows.note(selection)
        if in_blocks:
            yield from window_blocks(selection, options, threads)
        else:
            yield _in_one_block(selection, options, threads)
        del selection  # a chromosome must not wait here while the next is parsed
    rows.warn()


class _AlignedRows:
    """Notices an alignment: records of one length that hold gaps, or of which two are alike."""

    def __init__(self) -> None:
        self._lengths: set[int] = set()
        self._beginnings: list[Bytes] = []
        self._has_gaps, self._source = False, ""

    def note(self, selection: Selection) -> None:
        batch = selection.batch
        if len(batch) and selection.regions is None and batch.qualities is None:
            self._lengths.update((batch.lengths.min(), batch.lengths.max()))
            self._has_gaps |= not batch.seen.isdisjoint(GAPS)
            self._source = batch.source
            for record in range(min(len(batch), 2 - len(self._beginnings))):
                self._beginnings.append(batch.alphabet.codes[batch.letters_of(record)[:100_000]])

    def warn(self) -> None:
        if self._source and len(self._lengths) == 1 and len(self._beginnings) == 2:
            one, other = self._beginnings
            if self._has_gaps or (len(one) >= 50 and np.mean(one == other) > 0.7):
                warn(
                    "this looks like an alignment, but window measures the composition of each "
                    "row alone. For the variation between rows along it, use diversity.",
                    file=self._source,
                )
