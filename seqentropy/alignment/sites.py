"""What passes from a source of counts to a view of them, and what a view's result remembers."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol, Self

import numpy as np

from seqentropy._support.arrays import Bools, Bytes, Ints, Texts, constant_column, text_array
from seqentropy.alignment.counts import Counts
from seqentropy.alignment.genes import Gene
from seqentropy.alignment.ids import first_word, name_of
from seqentropy.alignment.numbering import Numbering
from seqentropy.alignment.rows import Alignment
from seqentropy.alignment.states import states_of
from seqentropy.alignment.translation import Translation
from seqentropy.alphabet import PROTEIN, Alphabet
from seqentropy.errors import InputError, quoted_list
from seqentropy.results import Result


@dataclass(frozen=True, eq=False)
class AlignmentInfo:
    """What was counted.

    Attributes
    ----------
    name, file
        The alignment's name, and its file's, which is empty for rows from memory.
    alphabet, rna
        What the counted letters are. A translated gene is protein.
    numbering
        The columns' positions.
    rows, group_rows
        How many rows were counted, in all and in each group.
    effective_rows
        How many independent rows they are worth, if they were weighted.
    genes
        Those of the annotation.
    translation
        How the rows were translated, if they were.
    first_rows
        Some of the counted rows, for a figure.
    secondary_structure
        A character for each column, from Stockholm.
    first_row_as_written
        From A2M and A3M, with its insertions.
    excluded_ids
        Those of `exclude` that found a row.
    remarks
        How the file was read, and which rows were left out.
    min_depth
        For aligned reads alone: a site with fewer residues and gaps has no scores.
    """

    name: str
    file: str
    alphabet: Alphabet
    numbering: Numbering
    rows: int = 0
    rna: bool = False
    group_rows: dict[str, int] = field(default_factory=dict)
    effective_rows: float | None = None
    genes: tuple[Gene, ...] = ()
    translation: Translation | None = None
    first_rows: Alignment | None = None
    secondary_structure: str | None = None
    first_row_as_written: str | None = None
    excluded_ids: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    min_depth: int | None = None

    @property
    def is_reads(self) -> bool:
        return self.min_depth is not None

    @property
    def sequence_name(self) -> str:
        """What a genome browser calls the sequence that the positions are on."""
        numbering = self.numbering
        return name_of(first_word(numbering.gene or numbering.reference or self.name))


def as_protein(info: AlignmentInfo, translation: Translation) -> AlignmentInfo:
    """Describe the same rows once they are translated."""
    return dataclasses.replace(
        info,
        alphabet=PROTEIN,
        rna=False,
        numbering=translation.numbering(),
        genes=(),
        translation=translation,
        secondary_structure=None,
    )


def group_column(info: AlignmentInfo, sites: int) -> Texts | None:
    """Name each site's groups in turn, if there are any."""
    return np.tile(text_array(info.group_rows), sites) if info.group_rows else None


def sample_column(info: AlignmentInfo, rows: int) -> Texts | None:
    """Samples of reads share their sequences' names, and only `file` tells them apart."""
    return constant_column(info.file, rows) if info.is_reads else None


def require_comparable_groups(info: AlignmentInfo) -> None:
    if len(info.group_rows) == 1:
        only = quoted_list(info.group_rows)
        raise InputError(f"only the group {only} has rows, and a comparison needs two.")


@dataclass(frozen=True, eq=False)
class Sites:
    """A block of an alignment's sites, with their counts."""

    counts: Counts
    index: Ints
    """Each site's column, or its codon in `codons`, from 0."""
    info: AlignmentInfo
    codons: Translation | None = None
    """For triplets, the codons that `index` refers to."""
    reference_letters: Bytes | None = None
    """The reference's letter, or amino acid, at each site."""

    def __len__(self) -> int:
        return len(self.index)

    def take(self, sites: Bools | Ints | slice) -> Self:
        letters = None if self.reference_letters is None else self.reference_letters[sites]
        return dataclasses.replace(
            self, counts=self.counts.take(sites), index=self.index[sites], reference_letters=letters
        )

    def blocks(self) -> Iterator[Self]:
        return map(self.take, self.counts.blocks())

    def reference_residues(self) -> Texts:
        if self.reference_letters is None:
            return constant_column(None, len(self))
        alphabet = self.info.alphabet if self.codons is None else PROTEIN
        return states_of(alphabet, self.info.rna).spell(self.reference_letters)


class CountSource(Protocol):
    """One alignment's rows, or the reads on one sequence. It gives at least one block."""

    @property
    def columns(self) -> range:
        """The columns that were asked for."""

    def count_columns(self) -> Iterator[Sites]:
        """Yield the chosen columns in order."""

    def count_codons(self) -> Iterator[Sites]:
        """Yield the codons of the chosen genes in order, with `TRIPLETS` for their states."""


@dataclass(frozen=True, eq=False, repr=False)
class AlignmentResult(Result):
    """A result that says, in `info`, what was counted. Its main facts are attributes too."""

    info: AlignmentInfo

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def alphabet(self) -> Alphabet:
        return self.info.alphabet

    @property
    def rna(self) -> bool:
        return self.info.rna

    @property
    def numbering(self) -> Numbering:
        return self.info.numbering

    @property
    def effective_rows(self) -> float | None:
        return self.info.effective_rows

    @property
    def genes(self) -> tuple[Gene, ...]:
        return self.info.genes

    @property
    def group_rows(self) -> dict[str, int]:
        return self.info.group_rows
