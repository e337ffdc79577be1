"""Saying what was read."""

from collections import Counter

from seqentropy.errors import plural


class Tally:
    """Counts the records or regions that were measured, for a summary."""

    def __init__(self, noun: str) -> None:
        self._noun, self._counts, self.letters = noun, Counter[str](), 0

    def add(self, alphabet: str, count: int, letters: int) -> None:
        self._counts["DNA" if alphabet == "dna" else alphabet] += count
        self.letters += letters

    def __str__(self) -> str:
        kinds = [plural(n, f"{kind} {self._noun}") for kind, n in self._counts.items() if n]
        letters = plural(self.letters, "letter")
        return f"{' and '.join(kinds)}, {letters}" if kinds else f"no {self._noun}s"
