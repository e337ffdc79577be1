"""The entropy of amino acids and of triplets, gene by gene."""

import functools
import itertools
from dataclasses import dataclass

import numpy as np

from seqentropy.alignment._codons import read_triplets
from seqentropy.alignment.counts import Coding
from seqentropy.alignment.divergence import among_groups
from seqentropy.alignment.genes import Annotation, Gene, Part
from seqentropy.alignment.groups import GroupsLike
from seqentropy.alignment.profile import consensus_of
from seqentropy.alignment.reference import Numbering, Range
from seqentropy.alignment.rows import AlignmentLike
from seqentropy.alignment.scan import Reading, scanning
from seqentropy.alphabet import DNA, PROTEIN
from seqentropy.arrays import Bytes, Floats, Ints, Texts, progressions, texts
from seqentropy.errors import InputError, OptionError, listing, located, warn
from seqentropy.measures.entropy import shannon
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Result

_STATES = PROTEIN.residues + "*"
_TRIPLETS = Coding(np.minimum(np.arange(256), 65).astype(np.uint8), 64)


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
    _translation(1 if genetic_code is None else genetic_code), nats_per_unit(base)
    reading = Reading(reference, weights, identity, range, True, alphabet, threads)
    with scanning(alignment, reading, groups, tuple(genes.sequences) if genes else ()) as scan:
        first, numbering = scan.first, scan.numbering()
        if first.alphabet != DNA:
            raise InputError("codons need nucleotides, but this reads as protein. Use columns.")
        chosen = genes.genes_for(numbering) if genes else (_one_frame(first.name, numbering),)
        frames = _Frames.of(chosen, numbering, first.source)
        span = numbering.columns_in(range)
        recode = functools.partial(
            read_triplets, codes=DNA.codes, columns=frames.columns, flips=frames.flips
        )
        counts = scan.count(_TRIPLETS, recode)
        scan.numbering()  # a rival of the reference may have come later
        present = scan.groups.present() if scan.groups else np.array([0])
        triplets = counts.weighted[present, :, :64]
        amino_acids = frames.translated(triplets, genetic_code)
        _check_frames(frames, amino_acids.sum(axis=0), first.source)

    def by_row(by_group: Ints) -> Ints:
        return by_group.swapaxes(0, 1).reshape(len(codon), -1)

    codon = np.repeat(np.arange(len(frames.gene)), len(present))
    plain = by_row(counts.plain[present])
    names = texts(scan.groups.names)[present] if scan.groups else None
    result = Codons(
        gene=texts(gene.name for gene in chosen)[frames.gene[codon]],
        codon=frames.number[codon],
        consensus=consensus_of(by_row(amino_acids), _STATES),
        counted=plain[:, :64].sum(axis=1),
        entropy=shannon(by_row(amino_acids), axis=1, base=base),
        codon_entropy=shannon(by_row(triplets), axis=1, base=base),
        group=None if names is None else np.tile(names, len(frames.gene)),
        divergence=None if names is None else among_groups(amino_acids, base)[codon],
        position=numbering.coordinates[frames.columns[codon, 1]].astype(np.int64),
        coverage=plain[:, :64].sum(axis=1) / plain.sum(axis=1),
        name=first.name,
        base=base,
        numbering=numbering,
        rows=int(counts.plain[:, 0].sum()),
        effective_rows=counts.effective,
        genes=chosen,
    )
    inside = ((span.start <= frames.columns) & (frames.columns < span.stop)).any(axis=1)
    if not inside.any():
        raise InputError(located(first.source, "no codon lies in the range."))
    return result.take(inside[codon])


@dataclass(frozen=True, eq=False)
class _Frames:
    """The codons of all genes end to end."""

    genes: tuple[Gene, ...]
    gene: Ints
    number: Ints
    columns: Ints
    flips: Bytes

    @classmethod
    def of(cls, genes: tuple[Gene, ...], numbering: Numbering, source: str) -> "_Frames":
        bases = [gene.bases() for gene in genes]
        if uneven := [x.name for x, (at, _) in zip(genes, bases, strict=True) if len(at) % 3]:
            warn(located(source, f"bases are left over after the last codon of {listing(uneven)}."))
        lengths = np.array([len(at) // 3 for at, _ in bases])
        if not lengths.any():
            raise InputError("there is not one whole codon.")
        positions = np.concatenate([at[: len(at) // 3 * 3] for at, _ in bases])
        minus = np.concatenate([minus[: len(minus) // 3 * 3] for _, minus in bases])
        order = np.argsort(numbering.coordinates)
        columns = order[np.searchsorted(numbering.coordinates[order], positions)]
        if (numbering.coordinates[columns] != positions).any():
            raise InputError("some bases of the reference are insertions, and have no column.")
        # A reference that counts down is the reverse complement of the annotated strand.
        minus ^= order[0] > order[np.count_nonzero(~np.isnan(numbering.coordinates)) - 1]
        flips = (minus.reshape(-1, 3) @ [0b110000, 0b1100, 0b11]).astype(np.uint8)
        gene = np.repeat(np.arange(len(genes)), lengths)
        return cls(
            genes, gene, progressions(np.ones_like(lengths), lengths), columns.reshape(-1, 3), flips
        )

    def translated(self, triplets: Ints, genetic_code: int | None) -> Ints:
        codes = np.array([genetic_code or gene.genetic_code or 1 for gene in self.genes])[self.gene]
        amino_acids = np.zeros((*triplets.shape[:2], len(_STATES)), np.int64)
        for code in np.unique(codes).tolist():
            for triplet, state in enumerate(_translation(code)):
                amino_acids[:, codes == code, state] += triplets[:, codes == code, triplet]
        return amino_acids


def _one_frame(name: str, numbering: Numbering) -> Gene:
    known = numbering.coordinates[~np.isnan(numbering.coordinates)]
    return Gene(name, (Part(int(known.min()), int(known.max()), bool(known[0] > known[-1])),))


def _translation(genetic_code: int) -> list[int]:
    """Return the state that each of the 64 triplets stands for."""
    from Bio.Data.CodonTable import unambiguous_dna_by_id as tables

    if genetic_code not in tables:
        known = ", ".join(map(str, tables))
        raise OptionError(f"There is no genetic code {genetic_code!r}. NCBI's are {known}.")
    triplets = map("".join, itertools.product(DNA.residues, repeat=3))
    return [_STATES.index(tables[genetic_code].forward_table.get(x, "*")) for x in triplets]


def _check_frames(frames: _Frames, amino_acids: Ints, source: str) -> None:
    """Stops before a gene's end betray a wrong frame. Codons that few rows have do not count."""
    counted = amino_acids.sum(axis=1)
    solid = np.flatnonzero(counted > counted.max() // 2)
    inner = solid[:-1][frames.gene[solid[:-1]] == frames.gene[solid[1:]]]
    stops = inner[amino_acids[inner].argmax(axis=1) == _STATES.index("*")]
    broken, firsts = np.unique(frames.gene[stops], return_index=True)
    places = listing(
        f"{frames.genes[gene].name} codon {frames.number[stop]}"
        for gene, stop in zip(broken, stops[firsts], strict=True)
    )
    if 2 * len(broken) > len(frames.genes):
        raise InputError(
            f"the consensus has a stop at {places}, so the reading frame looks wrong. "
            "Check --genes, --reference and --genetic-code."
        )
    if len(broken):
        warn(located(source, f"the consensus has a stop at {places}."))
