"""Saying what was read, in the line that a command prints at its end."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

import seqentropy as se
from seqentropy.errors import plural

Block = TypeVar("Block", bound="se.AlignmentResult")


class RecordSummary:
    """Counts the records or regions that were measured. It prints as their summary."""

    def __init__(self, noun: str) -> None:
        self._noun, self._counts, self.letters = noun, Counter[str](), 0

    def add(self, alphabet: str, count: int, letters: int) -> None:
        self._counts["DNA" if alphabet == "dna" else alphabet] += count
        self.letters += letters

    def __str__(self) -> str:
        kinds = [plural(n, f"{kind} {self._noun}") for kind, n in self._counts.items() if n]
        letters = plural(self.letters, "letter")
        return f"{' and '.join(kinds)}, {letters}" if kinds else f"no {self._noun}s"


class AlignmentSummary(Generic[Block]):
    """Counts the alignments whose results pass on their way to a file. It prints as their summary.

    With `keep`, the results stay in `blocks`, for a figure.
    """

    def __init__(self, *, keep: bool) -> None:
        self.blocks: list[Block] = []
        self._keep = keep
        self._last: se.AlignmentInfo | None = None
        self._files: set[str] = set()
        self._molecules = Counter[str]()
        self._genes_by_sequence: dict[str | int, int] = {}

    @property
    def genes(self) -> int:
        return sum(self._genes_by_sequence.values())

    def count(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            if self._last is None or block.numbering is not self._last.numbering:
                # Samples of reads share their sequences, and so their genes.
                key = block.name if block.info.is_reads else len(self._genes_by_sequence)
                self._genes_by_sequence[key] = len(block.genes)
                self._files.add(block.info.file)
                self._molecules[block.alphabet.molecule] += 1
            self._last = block.info
            if self._keep:
                self.blocks.append(block)
            yield block

    def __str__(self) -> str:
        assert self._last is not None, "every input gives a block"
        count = len(self._genes_by_sequence)
        if self._last.is_reads:
            sequences = f"'{self._last.name}'" if count == 1 else plural(count, "sequence")
            return f"{plural(len(self._files), 'sample')} of reads aligned to {sequences}"
        if count == 1:
            return describe(self._last)
        return f"{count:,} {' and '.join(self._molecules)} alignments"


def describe(info: "se.AlignmentInfo") -> str:
    """Say what was counted, as in "46 protein sequences, 156 columns, numbered by HBB_HUMAN"."""
    numbering = info.numbering
    effective = "" if info.effective_rows is None else f" ({info.effective_rows:,.1f} effective)"
    rows = plural(info.rows, f"{'RNA' if info.rna else info.alphabet.molecule} sequence")
    sites = plural(numbering.width, "codon" if numbering.gene else "column")
    parts = [rows + effective, f"{sites} of {numbering.gene}" if numbering.gene else sites]
    if numbering.reference:
        parts.append(f"numbered by {numbering.reference}")
    return "; ".join([", ".join(parts), *info.remarks])
