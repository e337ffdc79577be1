from seqentropy._support.arrays import Bytes, Ints

def copy_spans(text: Bytes, starts: Ints, ends: Ints, out: Bytes, places: Ints) -> None:
    """Copy each span of `text` to its place in `out`."""

def wrapped(letters: bytes, width: int) -> bytearray:
    """End a line after every `width` letters, and after the last."""
