"""Aligned reads as a file gives them, and the options for counting them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from seqentropy.alignment.alignment_options import Selection
from seqentropy.errors import require_between, require_whole
from seqentropy.sequence.regions import Regions

Read: TypeAlias = tuple[str | None, int, int, str, str, str | None]
"""The name if it is paired, the start and end as in BED, the CIGAR, the letters, the qualities.

A million of them pass in a second, which leaves no time for a class.
"""
PackedReads: TypeAlias = bytearray
"""Reads end to end, for the kernels. A row is one read, or two mates that overlap or touch."""
Span: TypeAlias = tuple[int, int]
"""A start and an end, as in BED."""


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `open_alignments` that are for aligned reads, with their defaults."""

    min_quality: int = 20
    min_mapq: int = 0
    min_depth: int = 20
    min_frequency: float = 0
    region: Regions | None = None

    def __post_init__(self) -> None:
        require_whole("min_quality", self.min_quality, 0, 255)
        require_whole("min_mapq", self.min_mapq, 0, 255)
        require_whole("min_depth", self.min_depth, 0, 10**12)
        require_between("min_frequency", self.min_frequency, 0, 1)


class Genome(Protocol):
    def require(self, name: str, length: int) -> None:
        """Refuse a sequence that the reference lacks, or has at another length."""

    def letters(self, name: str, start: int, end: int) -> str:
        """Return a stretch in upper case, with T for U."""


@dataclass(frozen=True)
class OpenReads:
    """A file of aligned reads whose header has been read."""

    lengths: Mapping[str, int]
    """Of the reference sequences, in the order in which their reads come."""
    genome: Genome | None
    batches: Callable[[Mapping[str, list[Span]] | None], Iterator[tuple[str, list[Read]]]]
    """Yields the reads that count, in order and a few at a time, with their sequence's name.

    Given spans in order of their starts, it may leave out the reads that overlap none.
    """


@dataclass(frozen=True)
class ReadFile:
    """A file that has turned out to hold aligned reads."""

    file: str
    format: str
    options: ReadOptions
    open: Callable[[Selection], AbstractContextManager[OpenReads]]
