"""The entropy of amino acids and of triplets, gene by gene."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from seqentropy._support.arrays import (
    Floats,
    Ints,
    Texts,
    constant_column,
    divide_or_nan,
    text_array,
)
from seqentropy.alignment import scores
from seqentropy.alignment.alignment_options import GroupOptions, Selection
from seqentropy.alignment.genes import Annotation
from seqentropy.alignment.profile import with_counts, with_same_columns
from seqentropy.alignment.sites import (
    AlignmentResult,
    CountSource,
    Sites,
    group_column,
    require_comparable_groups,
    sample_column,
)
from seqentropy.alignment.sources.each_alignment import (
    AlignmentFiles,
    AnyAlignment,
    measure_each,
    require_rows,
)
from seqentropy.alignment.sources.weights import check_weights, weighted
from seqentropy.alignment.states import AMINO_ACIDS
from seqentropy.errors import require_choice
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Columns


class CodonOptions(GroupOptions, total=False):
    """The keywords of `codon_entropy`, which describes them."""

    weights: str
    identity: float
    gaps: str
    counts: bool
    variable: bool
    base: Base


def codon_entropy(
    alignment: AnyAlignment,
    annotation: Annotation | None = None,
    /,
    **options: Unpack[CodonOptions],
) -> "Codons":
    """Return the entropy of each codon of aligned nucleotides, in bits by default.

    A triplet is counted if it is three bases, is a gap if it is three gaps, and is otherwise
    missing. Columns that are inserted relative to the reference are skipped.

    Parameters
    ----------
    alignment
        As for `column_entropy`.
    annotation
        From `read_genes`, here or as `genes`. Without it, the alignment is one reading frame.
    **options
        Those of `AlignmentOptions` and `GroupOptions`, where `gene` keeps one gene. `weights`,
        `identity`, `gaps`, `counts` and `base` are as in `column_entropy`. `variable` keeps the
        codons that have two amino acids or more.

    Returns
    -------
    Codons
        A row for each codon of each gene, or with groups for each codon and group.

    Examples
    --------
    >>> codons = codon_entropy(["ATGCTT", "ATGCTA"])
    >>> codons.consensus, codons.entropy, codons.codon_entropy
    (array(['M', 'L'], dtype=object), array([0., 0.]), array([0., 1.]))
    """
    if annotation is not None:
        options["genes"] = annotation
    return Codons.joined(stream_codon_entropy(alignment, **options))


def _codons(sites: Sites, settings: "_Settings") -> "Codons":
    assert sites.codons is not None
    triplets, info, base = sites.counts, sites.info, settings.base
    codons = sites.codons.take(sites.index)
    amino_acids = codons.amino_acid_counts(triplets)
    entropy, _ = scores.entropy_and_information(amino_acids, base, gaps=settings.gaps)
    codon_entropy, _ = scores.entropy_and_information(triplets, base, gaps=settings.gaps)
    divergence = scores.divergence_among_groups(amino_acids, base) if info.group_rows else None

    groups, per_row = triplets.plain.shape[1], amino_acids.per_row
    shallow = per_row(scores.is_shallow(amino_acids, info))
    position = info.numbering.coordinates_of(codons.columns[:, 0]).astype(np.int64)
    is_named = settings.names_alignment or info.is_reads
    return Codons(
        dataclasses.replace(info, genes=codons.genes),
        gene=text_array(gene.name for gene in codons.genes)[codons.gene].repeat(groups),
        codon=codons.number.repeat(groups),
        consensus=np.where(shallow, np.array(None), per_row(amino_acids.consensus())),
        counted=per_row(amino_acids.counted),
        entropy=np.where(shallow, np.nan, per_row(entropy)),
        codon_entropy=np.where(shallow, np.nan, triplets.per_row(codon_entropy)),
        group=group_column(info, len(sites)),
        divergence=None if divergence is None else per_row(divergence),
        gaps=per_row(amino_acids.gaps),
        position=position.repeat(groups),
        residue=sites.reference_residues().repeat(groups),
        alignment=constant_column(info.name, len(shallow)) if is_named else None,
        file=sample_column(info, len(shallow)),
        counts=per_row(amino_acids.plain[..., :-2]) if settings.counts else None,
        weighted=per_row(scores.effective_residues(amino_acids, info)),
        coverage=per_row(divide_or_nan(amino_acids.counted, amino_acids.plain.sum(axis=2))),
        base=base,
        variable_only=settings.variable,
    )


def stream_codon_entropy(
    alignment: AnyAlignment, *, scheduler: str | None = None, **options: Unpack[CodonOptions]
) -> Iterator["Codons"]:
    """Yield the rows of `codon_entropy` in blocks, for one alignment after another.

    Parameters
    ----------
    alignment
        As for `codon_entropy`. Several files, such as a virus's segments, add `alignment`.
    scheduler
        The address of a Dask scheduler, to spread the files of `open_alignments` over a cluster.
    **options
        Those of `codon_entropy`.

    Returns
    -------
    Iterator[Codons]

    Examples
    --------
    >>> [len(block) for block in stream_codon_entropy(["ATGCTT", "ATGCTA"])]
    [2]
    """
    own, selection = Selection.split(options, _Settings)
    check_weights(own.weights, own.identity)
    require_choice("gaps", own.gaps, scores.GAP_RULES)
    nats_per_unit(own.base)
    several = isinstance(alignment, AlignmentFiles) and alignment.are_several
    own = dataclasses.replace(own, names_alignment=several)
    return with_same_columns(
        measure_each(own.codons, alignment, selection, scheduler, as_codons=True)
    )


@dataclass(frozen=True, eq=False, repr=False)
class Codons(AlignmentResult):
    """A row for each codon of each gene, or for each codon and group.

    Its columns are those of the `codons` command.
    """

    columns = (
        *("gene", "codon", "consensus", "counted", "entropy", "codon_entropy"),
        *("group", "divergence", "gaps", "position", "residue", "alignment", "file"),
    )
    symbols = AMINO_ACIDS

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
    gaps: Ints
    """The rows in which the whole codon is deleted."""
    position: Ints
    """Of the codon's first base."""
    residue: Texts
    """The reference's amino acid, or `None`."""
    alignment: Texts | None
    file: Texts | None
    counts: Ints | None
    """How many rows have each of `symbols`: a matrix."""
    weighted: Floats
    """How many rows' worth of each of `symbols` there is: a matrix."""
    coverage: Floats
    """The share of rows that were counted."""

    base: Base
    variable_only: bool
    """Whether the constant codons were left out."""

    @property
    def rows(self) -> int:
        return self.info.rows

    def to_dict(self) -> Columns:
        return with_counts(super().to_dict(), self.symbols, self.counts)


@dataclass(frozen=True)
class _Settings:
    weights: str = "none"
    identity: float = 0.8
    gaps: str = "ignore"
    counts: bool = False
    variable: bool = False
    base: Base = 2
    names_alignment: bool = False

    def codons(self, source: CountSource) -> Iterator[Codons]:
        if self.weights != "none":
            source = weighted(require_rows(source, "weights"), self.weights, self.identity)
        for sites in source.count_codons():
            require_comparable_groups(sites.info)
            if self.variable and (codons := sites.codons) is not None:
                sites = sites.take(sites.counts.varies(with_gaps=True))
                amino_acids = codons.take(sites.index).amino_acid_counts(sites.counts)
                sites = sites.take(amino_acids.varies(with_gaps=self.gaps == "symbol"))
            yield _codons(sites, self)
