from seqentropy._support.arrays import Bytes, Floats, Ints

def letter_entropies(letters: Bytes, offsets: Ints, codes: Bytes, size: int) -> tuple[Ints, Floats]:
    """Return each record's number of residues, and -Σ p ln p over them, or NaN if it has none."""

def letter_entropy(text: str, codes: bytes, size: int) -> float:
    """Return that entropy for one text, to the same last bit."""

def count_kinds(text: str, kinds: bytes) -> tuple[int, int, int, int]:
    """Count the bytes of a text whose entry in `kinds` is 0, 1, 2 and 3."""
