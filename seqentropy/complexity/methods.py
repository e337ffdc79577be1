"""The three rules for what is of low complexity: DUST, SEG and word entropy."""

import bisect
import functools
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Protocol

import numpy as np

from seqentropy._support.arrays import Bytes, Ints
from seqentropy.alphabet import DNA, PROTEIN, Alphabet
from seqentropy.complexity._dust import mark_dust
from seqentropy.complexity._kmer_entropy import mark_windows
from seqentropy.complexity._seg import mark_seg
from seqentropy.errors import OptionError, require_between, require_whole
from seqentropy.sequence._kmers import number_words
from seqentropy.sequence.windows import fixed_point

MAX_DUST_WINDOW = 200
MAX_WINDOW = 100_000
MAX_K = 10


class Method(Protocol):
    alphabet: ClassVar[Alphabet]

    @property
    def reach(self) -> int | None:
        """How far a letter's fate depends on others, or `None` if without bound."""

    def mark(self, letters: Bytes, starts: Ints, lengths: Ints, marks: Bytes) -> None:
        """Set `marks` to 1 under the letters of low complexity in each span."""


@dataclass(frozen=True)
class Dust:
    """Symmetric DUST, in which any letter but a base splits the sequence."""

    alphabet: ClassVar = DNA
    window: int = 64
    threshold: float = 20

    def __post_init__(self) -> None:
        require_whole("window", self.window, 4, MAX_DUST_WINDOW)
        if self.threshold < 2:
            raise OptionError(
                f"A DUST threshold of {self.threshold:g} would mask nearly everything: the usual "
                "one is 20, and the least 2. For a scale from 0 to 1, use `method='entropy'`."
            )
        require_between("threshold", self.threshold, 2, 1000)

    @property
    def reach(self) -> int:
        return self.window

    def mark(self, letters: Bytes, starts: Ints, lengths: Ints, marks: Bytes) -> None:
        mark_dust(letters, starts, lengths, DNA.codes, self._most_repeats, marks)

    @functools.cached_property
    def _most_repeats(self) -> np.typing.NDArray[np.uint16]:
        level = Fraction(str(self.threshold)) / 10
        return np.array([int(level * max(n - 1, 0)) for n in range(self.window - 1)], np.uint16)


@dataclass(frozen=True)
class Seg:
    """A window of at most `threshold` bits starts a segment, and those up to `extend` widen it."""

    alphabet: ClassVar = PROTEIN
    window: int = 12
    threshold: float = 2.2
    extend: float = 2.5
    reach: ClassVar = None

    def __post_init__(self) -> None:
        require_whole("window", self.window, 2, MAX_WINDOW)
        require_between("threshold", self.threshold, 0, 4.33)
        require_between("extend", self.extend, 0, 4.33)

    def mark(self, letters: Bytes, starts: Ints, lengths: Ints, marks: Bytes) -> None:
        codes, _ = number_words(letters, PROTEIN.codes, PROTEIN.size, 1)
        # A window of exactly the threshold must not be lost to rounding.
        low, high = self.threshold + 1e-12, max(self.threshold, self.extend) + 1e-12
        counts = np.arange(max(lengths.max(initial=0), PROTEIN.size) + 2)
        ln_factorial = np.rint(1e6 * np.log(np.maximum(counts, 1)).cumsum()).astype(np.int64)
        sums = fixed_point(self.window)
        mark_seg(codes, starts, lengths, self.window, low, high, *sums, ln_factorial, marks)


@dataclass(frozen=True)
class WordEntropy:
    """BBMask's rule: windows of bases alone, whose words have under `threshold` of log(words)."""

    alphabet: ClassVar = DNA
    window: int = 80
    k: int = 5
    threshold: float = 0.7

    def __post_init__(self) -> None:
        require_words(self.window, self.k)
        require_reachable(self.threshold, self.window, self.k)

    @property
    def reach(self) -> int:
        return self.window

    def mark(self, letters: Bytes, starts: Ints, lengths: Ints, marks: Bytes) -> None:
        rule = self.window, self.k, fixed_point(self.window).rise, self._least_total
        mark_windows(letters, starts, lengths, DNA.codes, *rule, marks)

    @functools.cached_property
    def _least_total(self) -> int:
        """Find the Σ c log c from which the entropy, in single precision as BBMask's, is low."""
        most = int(fixed_point(self.window).c_log_c[self.window - self.k + 1])

        def is_low(total: int) -> bool:
            return bool(np.float32((most - total) / most) < np.float32(self.threshold))

        return bisect.bisect_left(range(most + 1), True, key=is_low)


def require_words(window: int, k: int) -> None:
    require_whole("k", k, 1, MAX_K)
    require_whole("window", window, k + 1, MAX_WINDOW)


def require_reachable(threshold: float, window: int, k: int) -> None:
    """BBMap divides by log(words), which short words cannot reach however varied they are."""
    require_between("threshold", threshold, 0, 1)
    if (highest := k * math.log(4) / math.log(window - k + 1)) < threshold:
        raise OptionError(
            f"With k = {k} and a window of {window}, no sequence can score over {highest:.3f}, so "
            f"all would fall below {threshold:g}. Raise `k`, or lower `threshold`."
        )


METHODS: dict[str, type[Dust | Seg | WordEntropy]] = {
    "dust": Dust,
    "seg": Seg,
    "entropy": WordEntropy,
}
