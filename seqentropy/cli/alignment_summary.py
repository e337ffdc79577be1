"""Saying which alignments a command measured, and keeping their results for a figure."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

import seqentropy as se
from seqentropy.errors import plural

Block = TypeVar("Block", bound=se.AlignmentResult)


def describe(info: se.AlignmentInfo) -> str:
    """Say what was counted, as in "46 protein sequences, 156 columns, numbered by HBB_HUMAN"."""
    numbering = info.numbering
    effective = "" if info.effective_rows is None else f" ({info.effective_rows:,.1f} effective)"
    rows = plural(info.rows, f"{'RNA' if info.rna else info.alphabet.molecule} sequence")
    sites = plural(numbering.width, "codon" if numbering.gene else "column")
    parts = [rows + effective, f"{sites} of {numbering.gene}" if numbering.gene else sites]
    parts += [f"numbered by {numbering.reference}"] if numbering.reference else []
    return "; ".join([", ".join(parts), *info.remarks])


class Measured(Generic[Block]):
    """Watches the blocks of results on their way to a file. It prints as their summary."""

    def __init__(self, *, keep: bool) -> None:
        self._keep, self._kept = keep, list[Block]()
        self._molecules = dict[str, None]()
        self._files, self._genes_by_sequence = set[str](), dict[str, int]()
        self.last: se.AlignmentInfo | None = None

    @property
    def genes(self) -> int:
        return sum(self._genes_by_sequence.values())

    def watch(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            if self.last is None or block.numbering is not self.last.numbering:
                # Samples of reads share their sequences, and so their genes.
                name = block.name if block.info.is_reads else str(len(self._genes_by_sequence))
                self._genes_by_sequence[name] = len(block.genes)
                self._files.add(block.info.file)
            self._molecules[block.alphabet.molecule], self.last = None, block.info
            if self._keep:
                self._kept.append(block)
            yield block

    def results(self) -> list[Block]:
        """Return a whole result for each alignment."""
        by_alignment = itertools.groupby(self._kept, lambda block: block.numbering)
        return [type(self._kept[0]).joined(blocks) for _, blocks in by_alignment]

    def __str__(self) -> str:
        assert self.last is not None, "every input gives a block"
        count = len(self._genes_by_sequence)
        if self.last.is_reads:
            sequences = f"'{self.last.name}'" if count == 1 else plural(count, "sequence")
            return f"{plural(len(self._files), 'sample')} of reads aligned to {sequences}"
        if count == 1:
            return describe(self.last)
        return f"{count:,} {' and '.join(self._molecules)} alignments"
