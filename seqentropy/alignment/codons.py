"""The entropy of amino acids and of triplets, gene by gene."""

from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy.alignment.counts import by_site, consensus_of
from seqentropy.alignment.divergence import among_groups
from seqentropy.alignment.frames import AMINO_ACIDS, TRIPLETS, Frames, one_frame, translation
from seqentropy.alignment.genes import Annotation, Gene
from seqentropy.alignment.groups import GroupsLike
from seqentropy.alignment.reference import Numbering, Range
from seqentropy.alignment.rows import AlignmentLike
from seqentropy.alignment.scan import Reading, scanning
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError
from seqentropy.measures.shannon import shannon
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Result


@dataclass(frozen=True, eq=False, repr=False)
class Codons(Result):
    """A row for each codon of each gene, or for each codon and group."""

    columns = (
        *("gene", "codon", "consensus", "counted", "entropy", "codon_entropy"),
        *("group", "divergence"),
    )

    gene: Texts
    codon: Ints
    consensus: Texts
    counted: Ints
    """The rows that have three bases here."""
    entropy: Floats
    """Of the amino acids, with stop as one more state."""
    codon_entropy: Floats
    """Of the triplets, so that silent changes count too."""
    group: Texts | None
    divergence: Floats | None
    position: Ints
    """Where the codon's middle base lies."""
    coverage: Floats
    """The share of rows that were counted."""

    name: str
    base: Base
    numbering: Numbering
    rows: int
    effective_rows: float | None
    genes: tuple[Gene, ...]


def codon_entropy(
    alignment: AlignmentLike,
    genes: Annotation | None = None,
    *,
    genetic_code: int | None = None,
    reference: str | None = None,
    range: Range | None = None,
    weights: str = "none",
    identity: float = 0.8,
    groups: GroupsLike | None = None,
    base: Base = 2,
    alphabet: str = "auto",
    threads: int | None = None,
) -> Codons:
    """Return the entropy of each codon of aligned nucleotides, in bits by default.

    A triplet with a gap or an ambiguous base is not counted, and columns inserted relative to
    the reference are skipped. The options shared with `column_entropy` mean the same here.

    Parameters
    ----------
    genes
        From `read_genes`, in the reference's positions. A row named as the annotated sequence
        is the default reference. Without genes, the alignment is one reading frame.
    genetic_code
        NCBI's number. By default the one that the annotation gives, else the standard code.

    Examples
    --------
    >>> codons = codon_entropy(["ATGCTT", "ATGCTA"])
    >>> codons.consensus, codons.entropy, codons.codon_entropy
    (array(['M', 'L'], dtype=object), array([0., 0.]), array([0., 1.]))
    """
    if not isinstance(genes, Annotation | None):
        raise InputError("genes must be what read_genes returns.")
    translation(1 if genetic_code is None else genetic_code)
    nats_per_unit(base)
    reading = Reading(reference, weights, identity, range, alphabet=alphabet, threads=threads)
    with scanning(alignment, reading, groups, tuple(genes.sequences) if genes else ()) as scan:
        first, numbering = scan.first, scan.numbering()
        if first.alphabet != DNA:
            raise InputError("codons need nucleotides, but this reads as protein. Use columns.")
        chosen = genes.genes_for(numbering) if genes else (one_frame(first.name, numbering),)
        frames = Frames.of(chosen, numbering, first.source)
        in_range = np.isin(frames.columns, numbering.columns_in(range)).any(axis=1)
        if not in_range.any():
            raise InputError("no codon lies in the range.")
        counts = scan.count(TRIPLETS, frames.triplets_of)
        scan.numbering()  # a rival of the reference may have come later
        counts, names = counts.of_present(scan.groups)
        amino_acids = frames.translated(counts.weighted, genetic_code)
        frames.check(amino_acids.sum(axis=0))

    kept = np.flatnonzero(in_range)
    codon, plain = kept.repeat(len(amino_acids)), by_site(counts.plain, kept)
    counted = plain[:, : TRIPLETS.size].sum(axis=1)
    return Codons(
        gene=text_array(gene.name for gene in chosen)[frames.gene[codon]],
        codon=frames.number[codon],
        consensus=consensus_of(by_site(amino_acids, kept), AMINO_ACIDS),
        counted=counted,
        entropy=shannon(by_site(amino_acids, kept), axis=1, base=base),
        codon_entropy=shannon(
            by_site(counts.weighted[..., : TRIPLETS.size], kept), axis=1, base=base
        ),
        group=None if names is None else np.tile(names, len(kept)),
        divergence=None if names is None else among_groups(amino_acids, base)[codon],
        position=numbering.coordinates[frames.columns[codon, 1]].astype(np.int64),
        coverage=counted / plain.sum(axis=1),
        name=first.name,
        base=base,
        numbering=numbering,
        rows=counts.rows,
        effective_rows=counts.effective,
        genes=chosen,
    )
