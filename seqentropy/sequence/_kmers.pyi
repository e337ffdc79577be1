import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Bytes, Ints

def count_words(
    letters: Bytes,
    starts: Ints,
    lengths: Ints,
    codes: Bytes,
    size: int,
    k: int,
    part: int = 0,
    parts: int = 1,
) -> tuple[NDArray[np.uint64], Ints, Ints]:
    """Count the words of each span, a word being its k codes as digits in base `size`.

    Returns the distinct words of all spans end to end, their counts, and how many belong to each
    span. The words are dealt into `parts` by a hash, and only those of `part` are counted.
    """

def number_words(letters: Bytes, codes: Bytes, size: int, k: int) -> tuple[NDArray[np.int32], int]:
    """Give the word that starts at each letter a small number, equal for equal words.

    A word that holds a non-residue, or runs off the end, gets 0. Also returns the highest number
    that may occur.
    """

def count_densely(
    letters: Bytes, starts: Ints, lengths: Ints, codes: Bytes, size: int, k: int
) -> Ints:
    """Count the words of each span into a row with a place for every possible word."""
