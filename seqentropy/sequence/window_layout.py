"""Where the windows lie along records, and how they are shared out as tasks."""

import dataclasses
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from seqentropy._support.arrays import Bools, Ints, Texts, cut_runs, group_by_size
from seqentropy.alphabet import DNA, PROTEIN, Alphabet
from seqentropy.errors import OptionError, require_whole
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Result
from seqentropy.sequence.batch import batches_of
from seqentropy.sequence.kmers import require_kmer_size
from seqentropy.sequence.record_selection import SelectedRecords

DEFAULT_WINDOW = {DNA: 100, PROTEIN: 12}
MAX_WINDOW = 10_000_000
MAX_STEP = 1_000_000_000

LETTERS_AT_ONCE = 1 << 18
_WINDOWS_AT_ONCE = 1 << 17


class WindowOptions(NamedTuple):
    alphabet: Alphabet
    window: int
    step: int
    k: int
    partial: bool
    base: Base

    def windows_in(self, length: Any) -> tuple[Any, Any]:
        """Count the whole windows in a length, or in many, and say if a shorter one follows."""
        whole = ((length - self.window) // self.step + 1) * (length >= self.window)
        left_over = ((whole - 1) * self.step + self.window < length) & (whole * self.step < length)
        return whole, (whole == 0) | (self.partial & left_over)


@functools.lru_cache(maxsize=16, typed=True)
def window_options(
    alphabet: Alphabet, window: int | None, step: int | None, k: int, partial: bool, base: Base
) -> WindowOptions:
    """Fill in the alphabet's defaults, and check the settings."""
    window = require_whole(
        "window", DEFAULT_WINDOW[alphabet] if window is None else window, 1, MAX_WINDOW
    )
    step = require_whole("step", max(1, window // 10) if step is None else step, 1, MAX_STEP)
    if (k := require_kmer_size(k, alphabet)) > window:
        raise OptionError(f"`k` is {k}, which is more than a `window` of {window} letters holds.")
    nats_per_unit(base)
    return WindowOptions(alphabet, window, step, k, bool(partial), base)


@dataclass(frozen=True, eq=False, repr=False)
class Runs(Result):
    """Run `i` is `repeats[i]` windows of `width[i]` letters, a step apart, from `first[i]`."""

    columns = ("id", "first", "repeats", "width")

    id: Texts
    first: Ints
    repeats: Ints
    width: Ints
    offset: Ints
    """Where the first window lies in its batch's letters."""
    region: Texts | None
    start: Ints
    end: Ints
    """The bounds of the record or region."""
    record_length: Ints
    begins_record: Bools
    in_order: bool


def lay_out(selection: SelectedRecords, options: WindowOptions) -> Runs:
    """Give each record a run of whole windows, then a run of one shorter window if it has one."""
    places, lengths = selection.locations(), selection.batch.lengths
    whole, has_shorter = options.windows_in(lengths)
    record, is_shorter = np.nonzero(np.column_stack([whole > 0, has_shorter]))
    done = is_shorter * whole[record] * options.step
    names = np.where(places.name.astype(bool), places.name, places.label)
    return Runs(
        id=places.chrom[record],
        first=places.start[record] + done,
        repeats=np.where(is_shorter, 1, whole[record]),
        width=np.where(is_shorter, lengths[record] - done, options.window),
        offset=selection.batch.offsets[record] + done,
        region=None if selection.regions is None else names[record],
        start=places.start[record],
        end=places.end[record],
        record_length=places.chrom_length[record],
        begins_record=places.first_on_chrom[record] & (done == 0),
        in_order=places.in_order,
    )


def lay_out_one(name: str, text: str, options: WindowOptions) -> Runs:
    return lay_out(SelectedRecords(next(batches_of([(name, text)], "", options.alphabet))), options)


def in_pieces(runs: Runs, options: WindowOptions) -> Iterator[Runs]:
    """Cut runs into tasks. Each fills its first window afresh, so it spans several of them."""
    step = options.step
    letters = max(min(LETTERS_AT_ONCE, _WINDOWS_AT_ONCE * step), 2 * options.window)
    run, passed, repeats = cut_runs(runs.repeats, max(1, letters // step))
    cut = dataclasses.replace(
        runs.take(run),
        first=runs.first[run] + passed * step,
        offset=runs.offset[run] + passed * step,
        repeats=repeats,
        begins_record=runs.begins_record[run] & (passed == 0),
    )
    costs = np.maximum(repeats * step, cut.width)
    return map(cut.take, group_by_size(costs, letters))
