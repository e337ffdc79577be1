from seqentropy._support.arrays import Bytes, Ints

def split_fasta(block: str) -> tuple[str, list[tuple[str, str]]]:
    """Cut whole lines of FASTA into what precedes the first header, and titles with their text."""

def scan_fastq(text: Bytes) -> tuple[Ints, int, bool]:
    """Find the whole four-line records at the start of some text.

    Returns four rows (each record's first byte, its end, its bases' first byte and their number),
    where the rest begins, and whether the rest is damaged and not just incomplete.
    """

def copy_spans(text: Bytes, starts: Ints, ends: Ints, out: Bytes, places: Ints) -> None:
    """Copy each span of `text` to its place in `out`."""

def wrapped(letters: bytes, width: int) -> bytearray:
    """End a line after every `width` letters, and after the last."""
