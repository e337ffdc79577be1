from seqentropy._support.arrays import Bytes, Ints

def translate_spans(letters: Bytes, starts: Ints, ends: Ints, table: Bytes) -> None:
    """Replace each byte of some spans, in place, by its entry in `table`."""

def sum_spans(letters: Bytes, starts: Ints, lengths: Ints, table: Bytes) -> Ints:
    """Add up, for each span, the entries of its bytes in `table`."""

def first_foreign(
    letters: Bytes, starts: Ints, lengths: Ints, allowed: Bytes
) -> tuple[int, int] | None:
    """Return the span, and the place in it, of the first byte that is not allowed."""

def first_mismatch(text: Bytes, names: Ints, mate_text: Bytes, mate_names: Ints) -> int | None:
    """Return the first pair whose names differ by more than a last /1 and /2, .1 or _1.

    A name starts at its offset and ends at a blank or a line break, which must follow.
    """
