import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Bytes, Ints

def count_kmers(
    letters: Bytes,
    starts: Ints,
    lengths: Ints,
    codes: Bytes,
    size: int,
    k: int,
    part: int = 0,
    parts: int = 1,
) -> tuple[NDArray[np.uint64], Ints, Ints]:
    """Count the k-mers of each span, a k-mer being its k codes as digits in base `size`.

    Returns the distinct k-mers of all spans end to end, their counts, and how many belong to each
    span. The k-mers are dealt into `parts` by a hash, and only those of `part` are counted.
    """

def number_kmers(
    letters: Bytes | bytes, codes: Bytes, size: int, k: int
) -> tuple[NDArray[np.int32], int]:
    """Give the k-mer that starts at each letter a small number, equal for equal k-mers.

    A k-mer that holds a non-residue, or runs off the end, gets 0. Also returns the highest number
    that may occur.
    """

def count_densely(
    letters: Bytes, starts: Ints, lengths: Ints, codes: Bytes, size: int, k: int
) -> Ints:
    """Count the k-mers of each span into a row with a place for every possible k-mer."""
