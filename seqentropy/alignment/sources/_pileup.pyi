from collections.abc import Callable

from seqentropy._support.arrays import Bytes, Ints
from seqentropy.alignment.sources.aligned_reads import Read, Row

PAGE_SITES: int

class Tally:
    """What `count_rows` adds rows to."""

class _Page:
    counts: Ints
    """By position and state: A, C, G, T, the gap and missing."""

class BaseTally(Tally):
    """Counts bases in pages of `PAGE_SITES` positions, each made when a row first reaches it."""

    pages: dict[int, _Page]
    """By their numbers. One may be taken out once no further row can reach it."""

class TripletTally(Tally):
    """Counts some codons, given as by `Translation`. A row with part of one is missing there."""

    counts: Ints
    """By codon and state of `TRIPLETS`."""
    def __init__(self, columns: Ints, flips: Bytes) -> None: ...

def pair_by_name(reads: list[Read], waiting: dict[str, Read]) -> list[Row]:
    """Return the rows that some reads complete. A paired read with no mate in reach waits."""

def take_ended(waiting: dict[str, Read], position: int) -> tuple[list[Row], int]:
    """Take out the reads that none from `position` on can touch, with the others' first start."""

def count_rows(
    rows: list[Row],
    tally: Tally,
    length: int,
    min_quality: int,
    without_equals: Callable[[Read], str],
) -> None:
    """Add each row's state at each of its positions on a sequence of some length.

    `without_equals` gives the letters of a read that holds "=", with the reference's in its place.
    """
