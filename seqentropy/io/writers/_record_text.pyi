from seqentropy._support.arrays import Bytes, Ints

def fasta_text(
    titles: Bytes, title_starts: Ints, title_ends: Ints, letters: Bytes, offsets: Ints, width: int
) -> tuple[Bytes, Ints, Ints]:
    """Return records as FASTA in lines of `width`, and where each starts and ends in that text."""

def fastq_text(
    titles: Bytes,
    title_starts: Ints,
    title_ends: Ints,
    letters: Bytes,
    offsets: Ints,
    qualities: Bytes,
    quality_starts: Ints,
    quality_ends: Ints,
) -> tuple[Bytes, Ints, Ints]:
    """Return records as FASTQ, and where each starts and ends in that text."""

def copy_spans(text: Bytes, starts: Ints, ends: Ints, out: Bytes, places: Ints) -> None:
    """Copy each span of `text`, none of them empty, to its place in `out`."""
