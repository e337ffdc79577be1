from seqentropy._support.arrays import Bytes, Ints
from seqentropy.alignment.sources.aligned_reads import PackedReads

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

def count_rows(rows: PackedReads, tally: Tally, length: int, min_quality: int) -> None:
    """Add each row's state at each of its positions on a sequence of some length."""
