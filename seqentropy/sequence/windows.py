"""Entropy in sliding windows.

A window whose n k-mers have the counts c has the entropy (n log n - Σ c log c) / n. Sliding it by
one letter changes two counts, and so only two terms of the sum.
"""

import functools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, c_log_c
from seqentropy._support.threads import thread_map
from seqentropy.alphabet import GAPS
from seqentropy.errors import warn
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.sequence._kmers import number_kmers
from seqentropy.sequence._windows import slide
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.foreign_records import name_of
from seqentropy.sequence.record_selection import SelectedRecords, map_inputs
from seqentropy.sequence.records import Sequences
from seqentropy.sequence.regions import RegionsLike, as_regions
from seqentropy.sequence.short import short_sequence
from seqentropy.sequence.window_layout import (
    Runs,
    WindowOptions,
    in_pieces,
    lay_out,
    lay_out_one,
    window_options,
)
from seqentropy.sequence.window_table import Windows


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
    is_plain = region is None and not flank and threads is None
    if is_plain and (short := short_sequence(sequence, alphabet)):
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


def _slide(letters: Bytes | bytes, layout: Ints, windows: Windows) -> Windows:
    """Fill in the windows of some runs. The rows of `layout` are their offsets, repeats, widths."""
    alphabet, window, step, k, _, base = windows.options
    kmers, highest = number_kmers(letters, alphabet.codes, alphabet.size, k)
    terms, rise, per_bit = fixed_point(window)
    unit = per_bit * nats_per_unit(base) / math.log(2)
    slide(kmers, highest, layout, k, step, terms, rise, unit, windows.skipped, windows.entropy)
    return windows


def _fill(batch: Batch, windows: Windows) -> Windows:
    if not len(runs := windows.runs):
        return windows
    low, ends = runs.offset[0], runs.offset + (runs.repeats - 1) * windows.options.step + runs.width
    layout = np.array([runs.offset - low, runs.repeats, runs.width])
    return _slide(batch.letters[low : ends.max()], layout, windows)


def _unfilled(rows: int, runs: Runs | Callable[[], Runs], options: WindowOptions) -> Windows:
    return Windows(np.empty(rows), np.zeros(rows, np.int32), runs, options)


def window_blocks(
    selection: SelectedRecords, options: WindowOptions, threads: int | None
) -> Iterator[Windows]:
    """Yield the windows of a batch in blocks of modest size."""
    pieces = in_pieces(lay_out(selection, options), options)
    blocks = (_unfilled(runs.repeats.sum(), runs, options) for runs in pieces)
    return thread_map(functools.partial(_fill, selection.batch), blocks, threads)


def _in_one_block(
    selection: SelectedRecords, options: WindowOptions, threads: int | None
) -> Windows:
    """Let the threads fill one array, since joining their blocks would take as long again."""
    runs, views, done = lay_out(selection, options), [], 0
    windows = _unfilled(runs.repeats.sum(), runs, options)
    for piece in in_pieces(runs, options):
        rows = slice(done, done := done + piece.repeats.sum())
        views.append(Windows(windows.entropy[rows], windows.skipped[rows], piece, options))
    list(thread_map(functools.partial(_fill, selection.batch), views, threads))
    return windows


def _of_short_sequence(sequence: Sequences, text: str, options: WindowOptions) -> Windows:
    whole, has_shorter = options.windows_in(len(text))
    done = whole * options.step
    layout = np.array(((0, done), (whole, has_shorter), (options.window, len(text) - done)))
    runs = functools.partial(lay_out_one, name_of(sequence, 1), text, options)
    return _slide(text.encode(), layout, _unfilled(whole + has_shorter, runs, options))


def _of_input(
    settings: tuple[int | None, int | None, int, bool, Base],
    threads: int | None,
    selections: Iterator[SelectedRecords],
    in_blocks: bool,
) -> Iterator[Windows]:
    for selection in _warning_of_alignment(selections):
        options = window_options(selection.batch.alphabet, *settings)
        if in_blocks:
            yield from window_blocks(selection, options, threads)
        else:
            yield _in_one_block(selection, options, threads)
        del selection  # a chromosome must not wait here while the next is parsed


def _warning_of_alignment(selections: Iterator[SelectedRecords]) -> Iterator[SelectedRecords]:
    """Notice records of one length that hold gaps, or of which the first two are alike."""
    lengths, rows, has_gaps, source = set[int](), list[Bytes](), False, ""
    for batch, regions in selections:
        if len(batch) and regions is None and batch.qualities is None:
            lengths.update((batch.lengths.min(), batch.lengths.max()))
            has_gaps, source = has_gaps or not batch.seen.isdisjoint(GAPS), batch.source
            for record in range(min(len(batch), 2 - len(rows))):
                rows.append(batch.alphabet.codes[batch.letters_of(record)[:100_000]])
        yield SelectedRecords(batch, regions)
        del batch
    could_be = source and len(lengths) == 1 and len(rows) == 2
    if could_be and (has_gaps or (len(rows[0]) >= 50 and np.mean(rows[0] == rows[1]) > 0.7)):
        problem = "this looks like an alignment, but window measures the composition of each row"
        warn(
            f"{problem} alone. For the variation between rows along it, use diversity.", file=source
        )
