"""Saying what was read."""

from collections import Counter
from typing import Any

from seqentropy.errors import plural
from seqentropy.sequence.batch import Batch


class Tally:
    """Counts the records that go by, for a summary."""

    def __init__(self) -> None:
        self.records, self.letters = Counter[str](), 0

    def add(self, batch: Batch) -> Batch:
        self.records[batch.alphabet.molecule] += len(batch)
        self.letters += len(batch.letters)
        return batch

    def include(self, other: "Tally") -> None:
        self.records += other.records
        self.letters += other.letters

    def __str__(self) -> str:
        kinds = " and ".join(plural(n, f"{kind} record") for kind, n in self.records.items() if n)
        return f"{kinds}, {plural(self.letters, 'letter')}" if kinds else "no records"


def rows_read(result: Any, molecule: str) -> str:
    """Describe the alignment behind a result."""
    worth = "" if result.effective_rows is None else f" ({result.effective_rows:,.1f} effective)"
    reference = result.numbering.reference
    rows = plural(result.rows, f"{molecule} sequence")
    size = f"{rows}{worth}, {plural(result.numbering.width, 'column')}"
    return size + (f", numbered by {reference}" if reference else "")
