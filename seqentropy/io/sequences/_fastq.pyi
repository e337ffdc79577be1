from seqentropy._support.arrays import Bytes, Ints

def scan_fastq(text: Bytes) -> tuple[Ints, int, bool]:
    """Find the whole four-line records at the start of some text.

    Returns six rows (the arrays of a `FastqChunk`), where the rest begins, and whether the rest
    is damaged and not just incomplete.
    """
