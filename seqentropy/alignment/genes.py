"""Where an annotation's genes lie."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Bools, Ints
from seqentropy.alignment.ids import name_of, unversioned
from seqentropy.alignment.numbering import Numbering
from seqentropy.errors import InputError, quoted_list, warn


class Part(NamedTuple):
    """A stretch of a gene, from 1 and with its end included, as in GFF3."""

    first: int
    last: int
    minus: bool = False


@dataclass(frozen=True)
class Gene:
    """A coding sequence. Its parts are in the order in which they are translated."""

    name: str
    parts: tuple[Part, ...]
    phase: int = 0
    """The bases before the first whole codon."""
    genetic_code: int | None = None
    reads_start_as_m: bool = False
    """Whether any start codon of the genetic code is methionine as the first codon."""
    exceptions: tuple[tuple[int, str], ...] = ()
    """From `transl_except`: a codon's index from 0, and the amino acid that it stands for."""

    def bases(self) -> tuple[Ints, Bools]:
        """Return the gene's bases in reading order, from its first whole codon.

        Returns
        -------
        tuple of arrays
            The position of each base, and whether it is complemented.

        Examples
        --------
        >>> Gene("x", (Part(7, 8, minus=True), Part(1, 1))).bases()
        (array([8, 7, 1]), array([ True,  True, False]))
        """
        runs = [
            np.arange(first, last + 1)[:: -1 if minus else 1] for first, last, minus in self.parts
        ]
        minus = np.repeat([part.minus for part in self.parts], list(map(len, runs)))
        return np.concatenate(runs)[self.phase :], minus[self.phase :]


class AnnotatedSequence(NamedTuple):
    """The genes of one sequence, in the order of the file."""

    genes: tuple[Gene, ...]
    length: int | None = None
    """The length that the file declares for the sequence."""


@dataclass(frozen=True)
class Annotation:
    """The genes of one sequence or several, by the sequence's name."""

    sequences: Mapping[str, AnnotatedSequence]
    source: str = "the annotation"

    def genes_for(self, numbering: Numbering) -> tuple[Gene, ...]:
        """Return the genes of the alignment's reference, all of which must lie within it.

        Parameters
        ----------
        numbering
            The `numbering` of a result, which names its reference and the positions that it has.

        Returns
        -------
        tuple of Gene
            If the reference is an excerpt named ``id/start-end``, only those that it holds whole.

        Examples
        --------
        >>> import seqentropy as se
        >>> genomes = se.read_alignment("data/synthetic_virus.fa.gz")
        >>> numbering = se.column_entropy(genomes, reference="reference").numbering
        >>> se.read_genes("data/synthetic_virus.gff").genes_for(numbering)[0].parts
        (Part(first=121, last=5220, minus=False),)
        """
        genes, length = self._choose(numbering.reference)
        low, high = sorted(numbering.ends)
        if length and length != numbering.width and numbering.reference is None:
            raise InputError(
                f"it describes {length:,} bases, but the alignment has {numbering.width:,} "
                "columns. Use `reference` to name the row that it describes.",
                file=self.source,
            )
        outside = [x for x in genes if any(p.first < low or p.last > high for p in x.parts)]
        is_excerpt = numbering.reference and name_of(numbering.reference) != numbering.reference
        if outside and not (is_excerpt and len(outside) < len(genes)):
            span = ", ".join(f"{part.first}-{part.last}" for part in outside[0].parts[:3])
            raise InputError(
                f"gene '{outside[0].name}' covers {span}, outside {numbering.extent}. "
                "Is this the annotation of that sequence?",
                file=self.source,
            )
        if outside:
            warn(
                f"{quoted_list((x.name for x in outside), 5)} left out: "
                f"not within {numbering.extent}.",
                file=self.source,
            )
            return tuple(gene for gene in genes if gene not in outside)
        if length and length != high and low == 1:
            warn(
                f"it describes {length:,} bases, but the reference has {high:,}.", file=self.source
            )
        return genes

    def _choose(self, reference: str | None) -> AnnotatedSequence:
        if len(self.sequences) == 1:
            return next(iter(self.sequences.values()))
        by_name = {unversioned(name): x for name, x in self.sequences.items()} | {**self.sequences}
        for name in (
            (reference, name_of(reference), unversioned(name_of(reference))) if reference else ()
        ):
            if name in by_name:
                return by_name[name]
        raise InputError(
            f"it describes several sequences ({quoted_list(self.sequences)}), and the reference "
            "must be a row named as one of them. Use `reference`, or rename the row.",
            file=self.source,
        )
