"""The three rules for what is of low complexity: DUST, SEG and k-mer entropy."""

import bisect
import functools
import inspect
import math
from fractions import Fraction
from typing import Any, Protocol

import numpy as np

from seqentropy._support.arrays import Bytes, Ints
from seqentropy._support.threads import thread_count
from seqentropy.alphabet import DNA, PROTEIN, Alphabet
from seqentropy.complexity._dust import mark_dust
from seqentropy.complexity._kmer_entropy import mark_windows
from seqentropy.complexity._seg import mark_seg
from seqentropy.errors import (
    InputError,
    OptionError,
    require_between,
    require_choice,
    require_whole,
)
from seqentropy.sequence._kmers import number_kmers
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.windows import fixed_point

MAX_DUST_WINDOW = 200
MAX_WINDOW = 100_000
MAX_K = 10


class Method(Protocol):
    name: str
    alphabet: Alphabet
    window: int
    k: int
    reach: int | None
    """How far away a letter can affect another's mark, or `None` if there is no bound."""

    def mark(self, letters: Bytes, offsets: Ints, marks: Bytes) -> None:
        """Set `marks` to 1 under the letters of low complexity in each record."""


class Dust(Method):
    """Symmetric DUST, in which any letter but a base splits the sequence.

    A stretch of l triplets with the counts c scores Σ c(c - 1) / 2 over l - 1. It is masked if ten
    times that exceeds the threshold, and no stretch inside it scores higher.
    """

    name, alphabet, k = "dust", DNA, 3

    def __init__(self, window: int = 64, threshold: float = 20) -> None:
        self.window = self.reach = require_whole("window", window, 4, MAX_DUST_WINDOW)
        if require_between("threshold", threshold, 0, 1000) < 2:
            raise OptionError(
                f"A DUST threshold of {threshold:g} would mask nearly everything: the usual "
                "one is 20, and the least 2. For a scale from 0 to 1, use `method='entropy'`."
            )
        level = Fraction(str(threshold)) / 10
        most_pairs = [int(level * max(triplets - 1, 0)) for triplets in range(self.window - 1)]
        self._most_pairs = np.array(most_pairs, np.uint16)

    def mark(self, letters: Bytes, offsets: Ints, marks: Bytes) -> None:
        mark_dust(letters, offsets, DNA.codes, self._most_pairs, marks)


class Seg(Method):
    """A window of at most `threshold` bits starts a segment, and those up to `extend` widen it."""

    name, alphabet, k, reach = "seg", PROTEIN, 1, None

    def __init__(self, window: int = 12, threshold: float = 2.2, extend: float = 2.5) -> None:
        self.window = require_whole("window", window, 2, MAX_WINDOW)
        low = require_between("threshold", threshold, 0, 4.33)
        high = max(low, require_between("extend", extend, 0, 4.33))
        # A window of exactly the threshold must not be lost to rounding.
        self._rule = self.window, low + 1e-12, high + 1e-12, *fixed_point(self.window)

    def mark(self, letters: Bytes, offsets: Ints, marks: Bytes) -> None:
        codes, _ = number_kmers(letters, PROTEIN.codes, PROTEIN.size, 1)
        longest = int((offsets[1:] - offsets[:-1]).max(initial=0))
        ln_factorials = _ln_factorials((longest + PROTEIN.size + 2).bit_length())
        mark_seg(codes, offsets, *self._rule, ln_factorials, marks)


@functools.lru_cache(maxsize=8)
def _ln_factorials(bits: int) -> Ints:
    """Return ln n! in millionths, as SEG rounds it, for every n of so many bits."""
    return np.asarray(np.rint(1e6 * np.log(np.arange(1 << bits).clip(1)).cumsum()), np.int64)


class KmerEntropy(Method):
    """BBMask's rule: a window of n k-mers and no N whose entropy is under `threshold` × log n."""

    name, alphabet = "entropy", DNA

    def __init__(self, window: int = 80, k: int = 5, threshold: float = 0.7) -> None:
        self.window, self.k = require_window_and_k(window, k)
        self.reach = self.window
        require_reachable(threshold, self.window, self.k)
        terms, self._rise, _ = fixed_point(self.window)
        most = int(terms[self.window - self.k + 1])

        def is_low(total: int) -> bool:
            """Judge a window by its Σ c log c, in single precision as BBMask does."""
            return bool(np.float32((most - total) / most) < np.float32(threshold))

        self._least_total = bisect.bisect_left(range(most + 1), True, key=is_low)

    def mark(self, letters: Bytes, offsets: Ints, marks: Bytes) -> None:
        rule = self.window, self.k, self._rise, self._least_total
        mark_windows(letters, offsets, DNA.codes, *rule, marks)


_METHODS = {"dust": Dust, "seg": Seg, "entropy": KmerEntropy}
MASK_METHODS = tuple(_METHODS)


@functools.lru_cache(maxsize=16, typed=True)
def masking_method(
    alphabet: str, method: str | None = None, threads: int | None = None, **settings: Any
) -> Method:
    """Check a user's options. Those left `None` are the method's, which is the alphabet's."""
    thread_count(threads)
    name = method if method is not None else "dust" if alphabet == DNA.name else "seg"
    require_choice("method", name, MASK_METHODS)
    given = {setting: value for setting, value in settings.items() if value is not None}
    if unused := given.keys() - inspect.signature(_METHODS[name]).parameters.keys():
        raise OptionError(f"The {name} method has no setting `{min(unused)}`. See `method`.")
    chosen: Method = _METHODS[name](**given)
    return chosen


def require_alphabet(method: str, batch: Batch) -> None:
    wanted = PROTEIN if method == "seg" else DNA
    if batch.alphabet.name != wanted.name and len(batch.letters):
        problem = f"the {method} method is for {wanted.molecule}, but this reads as"
        advice = "Leave out `method`, or set `alphabet`."
        raise InputError(f"{problem} {batch.alphabet.molecule}. {advice}", file=batch.source)


def require_window_and_k(window: int, k: int) -> tuple[int, int]:
    k = require_whole("k", k, 1, MAX_K)
    return require_whole("window", window, k + 1, MAX_WINDOW), k


def require_reachable(threshold: float, window: int, k: int) -> None:
    """BBMap divides by the log of a window's k-mers, which a small k cannot reach."""
    require_between("threshold", threshold, 0, 1)
    if (highest := k * math.log(4) / math.log(window - k + 1)) < threshold:
        raise OptionError(
            f"With k = {k} and a window of {window}, no sequence can score over {highest:.3f}, so "
            f"all would fall below {threshold:g}. Raise `k`, or lower `threshold`."
        )
