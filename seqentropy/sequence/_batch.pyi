from collections.abc import Iterator

from seqentropy._support.arrays import Bytes, Ints

def pack(texts: list[str], keep: Bytes) -> tuple[Bytes, Ints, Bytes]:
    """Join the bytes of `texts` for which `keep` is 1.

    Returns the joined letters, the offsets of the texts in them, and which of the 256 bytes
    occurred, kept or not.
    """

def pack_spans(text: Bytes, starts: Ints, lengths: Ints) -> tuple[Bytes, Ints, Bytes]:
    """Like `pack`, for stretches of one text, of which every byte is kept."""

def take_entries(
    entries: Iterator[tuple[str, str]], room: int, overhead: int
) -> tuple[list[str], list[str]]:
    """Take titles, stripped, and sequences until their lengths and overheads fill `room`."""

def first_words(titles: list[str]) -> list[str]:
    """Return each title up to its first blank or control character."""

def decode_spans(text: Bytes, starts: Ints, lengths: Ints, encoding: str) -> list[str]:
    """Decode each stretch of a text, carrying along bytes that do not fit the encoding."""

def split_lines(text: str) -> list[str]:
    """Return the lines that are not empty. On long lines, `str.split` is five times as slow."""
