from seqentropy._support.arrays import Bytes, Ints

def marked_runs(marks: Bytes, offsets: Ints) -> Ints:
    """Return each run of ones within a record, as a row of record, start and end."""

def translated(letters: Bytes, offsets: Ints, runs: Ints, table: bytes) -> Bytes:
    """Return a copy in which each byte of those runs is replaced by its entry in `table`."""

def sum_by_record(letters: Bytes, offsets: Ints, table: Bytes) -> Ints:
    """Add up, for each record, the entries of its bytes in `table`."""

def first_mismatch(
    text: Bytes, starts: Ints, ends: Ints, mate_text: Bytes, mate_starts: Ints, mate_ends: Ints
) -> int | None:
    """Return the first pair of titles whose ids differ by more than a last /1 and /2, .1 or _1."""
