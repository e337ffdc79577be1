from collections.abc import Callable

from seqentropy.alignment.sources.aligned_reads import PackedReads, Read

def pack_reads(reads: list[Read], without_equals: Callable[[Read], str]) -> PackedReads:
    """`without_equals` gives the letters of a read that holds "=", with the reference's for it."""

def split_by_name(
    reads: PackedReads, shift: int, count: int
) -> tuple[PackedReads, list[PackedReads]]:
    """Return the single reads, and the paired ones in parts by some bits of their names' hash."""

def last_start_and_end(reads: PackedReads) -> tuple[int, int]:
    """Return the highest start and the highest end, or zeros."""

class ReadsByName:
    """Paired reads that wait for their mates."""

    reads: PackedReads
    """Until `take_ended`, those that have met a mate are still here, with a mark."""
    names: int

    def pair(self, reads: PackedReads) -> PackedReads:
        """Return the rows that some reads complete. A paired read with no mate in reach waits."""

    def take_ended(self, position: int) -> tuple[PackedReads, int]:
        """Take out the reads that none from `position` on can touch.

        Also return the first start among the others, or else `position`.
        """
