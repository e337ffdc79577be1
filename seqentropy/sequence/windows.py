"""Entropy in sliding windows."""

import functools
import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import (
    Floats,
    Ints,
    Texts,
    c_log_c,
    concatenated_ranges,
    constant_column,
    cut_runs,
    group_by_size,
    offsets_of,
)
from seqentropy._support.threads import thread_map
from seqentropy.alphabet import DNA, PROTEIN, Alphabet
from seqentropy.errors import OptionError, require_whole
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Result, Track
from seqentropy.sequence._kmers import number_words
from seqentropy.sequence._windows import slide
from seqentropy.sequence.kmers import normalized, require_word_size
from seqentropy.sequence.records import SequenceLike, as_batch
from seqentropy.sequence.regions import Regions, RegionsLike, Spans

DEFAULT_WINDOW = {DNA: 100, PROTEIN: 12}
MAX_WINDOW = 10_000_000
MAX_STEP = 1_000_000_000

LETTERS_AT_ONCE = 1 << 18
_WINDOWS_AT_ONCE = 1 << 17


class FixedPoint(NamedTuple):
    """c log₂ c for every count that a window can hold, as integers with `unit` to the bit."""

    c_log_c: Ints
    rise: Ints
    unit: float


@functools.lru_cache(maxsize=2)
def fixed_point(most: int) -> FixedPoint:
    values = c_log_c(np.arange(most + 2))
    unit = 2.0 ** (60 - math.ceil(math.log2(values[-1])))
    whole = np.rint(values * unit).astype(np.int64)
    return FixedPoint(whole, np.diff(whole), unit)


@dataclass(frozen=True)
class WindowOptions:
    """How windows are laid and measured."""

    alphabet: Alphabet
    window: int
    step: int
    k: int
    partial: bool
    base: Base

    @classmethod
    def of(
        cls,
        alphabet: Alphabet,
        window: int | None,
        step: int | None,
        k: int,
        partial: bool,
        base: Base,
    ) -> "WindowOptions":
        """Fill in the alphabet's defaults, and check the settings."""
        window = DEFAULT_WINDOW[alphabet] if window is None else window
        require_window(window, k, alphabet)
        step = max(1, window // 10) if step is None else step
        require_whole("step", step, 1, MAX_STEP)
        nats_per_unit(base)
        return cls(alphabet, int(window), int(step), int(k), partial, base)


def require_window(window: int, k: int, alphabet: Alphabet, most: int = MAX_WINDOW) -> None:
    require_whole("window", window, 1, most)
    require_word_size(k, alphabet)
    if k > window:
        raise OptionError(f"A window of {window} letters holds no word of k = {k}.")


@dataclass(frozen=True, eq=False)
class Runs:
    """Run `i` is ``repeats[i]`` windows of ``width[i]`` letters, a step apart, in ``spans[i]``."""

    spans: Spans
    first: Ints
    repeats: Ints
    width: Ints

    def __getitem__(self, rows: slice | Ints) -> "Runs":
        return Runs(self.spans[rows], self.first[rows], self.repeats[rows], self.width[rows])

    def each(self, values: NDArray[Any]) -> NDArray[Any]:
        """Give every window its run's value."""
        return np.repeat(values, self.repeats)


@dataclass(frozen=True, eq=False, repr=False)
class Windows(Result):
    """A row for each window. Coordinates are the record's, 0-based and half-open.

    Filling memory costs more than the arithmetic, so all but `entropy` wait for their first use.
    """

    columns = ("id", "start", "end", "counted", "entropy", "normalized")

    entropy: Floats
    """NaN where under half the window's words count."""
    runs: Runs
    sliding: WindowOptions
    counted_ahead: NDArray[np.int32] | None = None

    def __len__(self) -> int:
        return len(self.entropy)

    @functools.cached_property
    def counted(self) -> NDArray[np.int32]:
        """The words that hold residues alone."""
        if self.counted_ahead is not None:
            return self.counted_ahead
        return np.concatenate([block.counted for block in _blocks(self.runs, self.sliding, None)])

    @functools.cached_property
    def id(self) -> Texts:
        ids = self.runs.spans.ids
        return constant_column(ids[0], len(self)) if len(ids) == 1 else self.runs.each(ids)

    @functools.cached_property
    def start(self) -> Ints:
        return concatenated_ranges(self.runs.first, self.runs.repeats, self.sliding.step)

    @functools.cached_property
    def end(self) -> Ints:
        return np.asarray(self.start + self.runs.each(self.runs.width))

    @functools.cached_property
    def normalized(self) -> Floats:
        """The entropy over the most that `counted` words could reach."""
        nats = self.entropy * nats_per_unit(self.sliding.base)
        possible = self.sliding.alphabet.size**self.sliding.k
        return normalized(nats, self.counted.astype(np.int64), possible)

    def take(self, rows: NDArray[Any] | slice) -> Self:
        runs = self.runs[self.runs.each(np.arange(len(self.runs.first)))[rows]]
        singles = Runs(runs.spans, self.start[rows], np.ones_like(runs.first), runs.width)
        return type(self)(self.entropy[rows], singles, self.sliding, self.counted[rows])

    def track(self) -> Track:
        spans = self.runs.spans[np.flatnonzero(self.runs.first == self.runs.spans.start)]
        lengths = dict(zip(spans.ids, spans.batch.lengths[spans.record].tolist(), strict=True))
        return Track(self.id, *self.bins(), self.entropy, lengths)

    def bins(self) -> tuple[Ints, Ints]:
        """Return the stretch that stands for each window in a track, where none may overlap.

        It is the `step` letters at the window's middle, or all of a window that has no
        neighbour to overlap.
        """
        window, step, runs = self.sliding.window, self.sliding.step, self.runs
        if step >= window:
            return self.start, self.end
        short = runs.spans.lengths < window
        start = concatenated_ranges(
            runs.first + ~short * ((window - step) // 2), runs.repeats, step
        )
        end = start + runs.each(np.where(short, runs.width, step))
        return start, np.minimum(end, runs.each(runs.spans.end), out=end)


def window_entropy(
    sequence: SequenceLike,
    *,
    window: int | None = None,
    step: int | None = None,
    k: int = 1,
    partial: bool = False,
    region: RegionsLike | None = None,
    base: Base = 2,
    alphabet: str = "auto",
    threads: int | None = None,
) -> Windows:
    """Return the entropy of the words in each window along a sequence, in bits by default.

    Only whole windows are measured, but a sequence shorter than one gets a single row.

    Parameters
    ----------
    window
        In letters: by default 100 for DNA and 12 for protein.
    step
        By default a tenth of the window.
    partial
        Add the next window, cut at the end, if letters were left over.
    region
        As for `sequence_table`. Windows start at a region's start.

    Examples
    --------
    >>> windows = window_entropy("ACGTAAAA", window=4, step=4)
    >>> windows.start, windows.entropy
    (array([0, 4]), array([2., 0.]))
    """
    batch, regions = as_batch(sequence, alphabet), Regions(region)
    sliding = WindowOptions.of(batch.alphabet, window, step, k, partial, base)
    spans = regions.select(batch)
    regions.require_found(spans.regions_found, "")
    runs = _lay_out(spans, sliding)
    result = Windows(np.empty(runs.repeats.sum()), runs, sliding)
    pieces = list(_pieces(runs, sliding))
    edges = offsets_of(np.array([piece.repeats.sum() for piece in pieces]))
    views = (
        Windows(result.entropy[low:high], piece, sliding)
        for piece, low, high in zip(pieces, edges[:-1], edges[1:], strict=True)
    )
    deque(thread_map(_fill, views, threads if len(pieces) > 1 else 1), maxlen=0)
    return result


def window_blocks(spans: Spans, sliding: WindowOptions, threads: int | None) -> Iterable[Windows]:
    """Yield the windows of many spans in blocks of modest size."""
    return _blocks(_lay_out(spans, sliding), sliding, threads)


def _blocks(runs: Runs, sliding: WindowOptions, threads: int | None) -> Iterable[Windows]:
    def measured(piece: Runs) -> Windows:
        rows = int(piece.repeats.sum())
        return _fill(Windows(np.empty(rows), piece, sliding, np.zeros(rows, np.int32)))

    return thread_map(measured, _pieces(runs, sliding), threads)


def _lay_out(spans: Spans, sliding: WindowOptions) -> Runs:
    """Give each span a run of whole windows, then a run of one shorter window where it has one."""
    window, step, lengths = sliding.window, sliding.step, spans.lengths
    whole = np.maximum((lengths - window) // step + 1, 0)
    left_over = ((whole - 1) * step + window < lengths) & (whole * step < lengths)
    shorter = (whole == 0) | (sliding.partial & left_over)
    runs = Runs(
        spans[np.repeat(np.arange(len(spans)), 2)],
        first=np.column_stack([spans.start, spans.start + whole * step]).ravel(),
        repeats=np.column_stack([whole, shorter]).ravel(),
        width=np.column_stack([np.full_like(whole, window), lengths - whole * step]).ravel(),
    )
    return runs[np.flatnonzero(runs.repeats)]


def _pieces(runs: Runs, sliding: WindowOptions) -> Iterator[Runs]:
    """Cut runs into tasks. Each fills its first window afresh, so it spans several of them."""
    step = sliding.step
    letters = max(min(LETTERS_AT_ONCE, _WINDOWS_AT_ONCE * step), 2 * sliding.window)
    run, skipped, repeats = cut_runs(runs.repeats, max(1, letters // step))
    cut = Runs(runs.spans[run], runs.first[run] + skipped * step, repeats, runs.width[run])
    # Words are numbered from a task's first letter to its last, so it pays for any gaps too.
    starts = cut.spans.batch.offsets[cut.spans.record] + cut.first
    costs = np.maximum(repeats * step, np.abs(np.diff(starts, prepend=starts[:1])) // 2)
    return (cut[rows] for rows in group_by_size(costs, letters))


def _fill(windows: Windows) -> Windows:
    if not len(windows):
        return windows
    runs, sliding, batch = windows.runs, windows.sliding, windows.runs.spans.batch
    starts = batch.offsets[runs.spans.record] + runs.first
    low, high = starts.min(), (starts + (runs.repeats - 1) * sliding.step + runs.width).max()
    words, highest = number_words(
        batch.letters[low:high], sliding.alphabet.codes, sliding.alphabet.size, sliding.k
    )
    widths = np.maximum(runs.width - sliding.k + 1, 0)
    terms, rise, per_bit = fixed_point(sliding.window)
    unit = per_bit * nats_per_unit(sliding.base) / math.log(2)
    layout = starts - low, runs.repeats, widths, sliding.step
    slide(words, highest, *layout, terms, rise, unit, windows.counted_ahead, windows.entropy)
    return windows
