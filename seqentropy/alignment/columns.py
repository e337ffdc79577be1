"""Measuring the entropy and conservation of each column."""

from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import (
    Floats,
    Ints,
    Texts,
    constant_column,
    divide_or_nan,
    snap_to_zero,
)
from seqentropy.alignment.counts import Coding, Counts, by_site, consensus_of
from seqentropy.alignment.divergence import MAX_SMOOTH, among_groups, capra_singh
from seqentropy.alignment.finder import ReferenceFinder
from seqentropy.alignment.genes import Annotation, Gene
from seqentropy.alignment.groups import Groups, GroupsLike
from seqentropy.alignment.reference import Numbering, Range
from seqentropy.alignment.rows import Alignment, AlignmentLike, require_stackable
from seqentropy.alignment.scan import Reading, numbering_from, scanning
from seqentropy.alignment.weights import capra_coding
from seqentropy.alphabet import PROTEIN, Alphabet
from seqentropy.errors import InputError, OptionError, errors_in_file, require_choice, require_whole
from seqentropy.measures.estimators import ESTIMATORS
from seqentropy.measures.shannon import shannon
from seqentropy.measures.units import Base, max_entropy, nats_per_unit
from seqentropy.results import Result
from seqentropy.sequence.background import Background, BackgroundLike, as_background

GAP_RULES = ("ignore", "symbol")
SCORES = ("conservation", "entropy", "information", "jsd")


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Result):
    """A row for each column of an alignment, or for each column and group."""

    columns = (
        *("column", "position", "residue", "consensus", "counted", "gaps", "missing"),
        *("entropy", "information", "conservation", "alignment"),
        *("relative_entropy", "cross_entropy", "jsd", "group", "divergence"),
    )

    column: Ints
    position: Floats
    """The reference's position, or NaN."""
    residue: Texts
    """The reference's letter, or `None`."""
    consensus: Texts
    counted: Ints
    gaps: Ints
    missing: Ints
    entropy: Floats
    information: Floats
    conservation: Floats
    alignment: Texts
    relative_entropy: Floats | None
    cross_entropy: Floats | None
    jsd: Floats | None
    group: Texts | None
    divergence: Floats | None
    weighted: Floats
    """How many rows' worth of each residue the column holds: a matrix."""

    alphabet: Alphabet
    rna: bool
    base: Base
    numbering: Numbering
    rows: int
    effective_rows: float | None
    """How many independent rows they are worth, if they were weighted."""
    genes: tuple[Gene, ...]

    def without_insertions(self) -> "Profile":
        """Leave out the columns in which the reference has a gap."""
        if self.numbering.reference is None:
            raise OptionError("Insertions are relative to a row, which `reference` must name.")
        return self.take(~np.isnan(self.position))


def column_entropy(
    alignment: AlignmentLike,
    *,
    reference: str | None = None,
    range: Range | None = None,
    weights: str = "none",
    identity: float = 0.8,
    gaps: str = "ignore",
    keep_end_gaps: bool = False,
    estimator: str = "plugin",
    background: "BackgroundLike | None" = None,
    jsd: bool = False,
    smooth: int = 3,
    groups: GroupsLike | None = None,
    genes: Annotation | None = None,
    base: Base = 2,
    alphabet: str = "auto",
    threads: int | None = None,
) -> Profile:
    """Return the entropy, information and conservation of every column, in bits by default.

    Only residues are counted. `conservation` is (1 - H / log A) × counted / (counted + gaps) for
    an alphabet of A, and NaN where over half the rows are missing. Any iterable of rows, such as
    `read_sequences`, is streamed in memory that depends on the columns alone.

    Parameters
    ----------
    reference
        The id of the row to number by, its name without ``/start-end``, or a unique prefix.
    range
        "20-80" or (20, 80), in the reference's positions if there is one.
    weights
        "henikoff", or "identity": one over the number of rows more than `identity` alike.
    gaps
        "symbol" counts the gap as one more residue in `entropy` and `information`.
    keep_end_gaps
        Take gaps at a row's ends as gaps, not as missing data.
    jsd
        Add Capra and Singh's score for proteins, averaged over `smooth` columns each side.
    groups
        A mapping from id to group, or a group for each row, for a profile of each group.
    genes
        From `read_genes`, for the gene track of `plot.genome`.

    Examples
    --------
    >>> column_entropy(["ACGT", "AC-A"]).conservation
    array([1. , 1. , 0.5, 0.5])
    """
    reading = Reading(reference, weights, identity, range, keep_end_gaps, alphabet, threads)
    prepared = None if background is None else as_background(background, 1, alphabet)
    profiler = Profiler(reading, gaps, estimator, prepared, jsd, smooth, groups, genes, base)
    return profiler.profile(profiler.census(alignment))


@dataclass
class Census:
    """What a pass over rows finds. Those of an alignment's unweighted pieces add up."""

    first: Alignment
    counts: Counts
    jsd: Floats | None
    finder: ReferenceFinder | None
    groups: Groups | None

    def including(self, later: "Census") -> "Census":
        require_stackable(self.first, later.first)
        total = self.counts.plain + later.counts.plain
        self.counts = Counts(total, total)
        if self.finder and later.finder:
            self.finder.include(later.finder)
        if self.groups and later.groups:
            self.groups.include(later.groups)
        return self


@dataclass(frozen=True)
class Profiler:
    """The settings of `column_entropy`, in two steps that may run on different machines."""

    reading: Reading
    gaps: str = "ignore"
    estimator: str = "plugin"
    background: Background | None = None
    jsd: bool = False
    smooth: int = 3
    groups: GroupsLike | None = None
    genes: Annotation | None = None
    base: Base = 2

    def __post_init__(self) -> None:
        require_choice("gaps", self.gaps, GAP_RULES)
        require_choice("estimator", self.estimator, ESTIMATORS)
        require_whole("smooth", self.smooth, 0, MAX_SMOOTH)
        nats_per_unit(self.base)
        if self.estimator != "plugin" and self.reading.weights != "none":
            raise OptionError("An estimator needs whole counts: use `estimator` or `weights`.")
        if self.jsd and self.groups is not None:
            raise OptionError("`jsd` scores a whole family: use `jsd` or `groups`.")

    @property
    def adds_up(self) -> bool:
        """Say whether pieces can be counted apart, with no weights that depend on each other."""
        return self.reading.weights == "none" and not self.jsd

    def census(self, alignment: AlignmentLike) -> Census:
        annotated = tuple(self.genes.sequences) if self.genes else ()
        with scanning(alignment, self.reading, self.groups, annotated) as scan:
            alphabet, jsd = scan.first.alphabet, None
            if self.jsd and alphabet != PROTEIN:
                raise InputError("`jsd` is defined for proteins, but this reads as DNA.")
            counts = scan.count(Coding.of(alphabet, self.reading.keep_end_gaps), again=self.jsd)
            if self.jsd:
                jsd = capra_singh(
                    scan.count(capra_coding(PROTEIN), weights="henikoff"), self.smooth
                )
            return Census(scan.first.take([0]), counts, jsd, scan.finder, scan.groups)

    def profile(self, census: Census) -> Profile:
        first, alphabet = census.first, census.first.alphabet
        with errors_in_file(first.source):
            numbering = numbering_from(census.finder, first.width)
            columns = numbering.columns_in(self.reading.range)
            genes = self.genes.genes_for(numbering) if self.genes else ()
            counts, names = census.counts.of_present(census.groups)
            weighted = by_site(counts.weighted, columns)
            residues = weighted[:, : alphabet.size]
            relative, cross = self._against_background(residues, alphabet)
        column, plain = columns.repeat(len(counts.plain)), by_site(counts.plain, columns)
        counted = plain[:, : alphabet.size].sum(axis=1)
        gaps, missing = plain[:, alphabet.gap], plain[:, alphabet.missing]
        entropy, information = self._entropy(residues)
        # An estimator may overshoot the most entropy that there can be.
        order = np.maximum(information, 0) / max_entropy(alphabet.size, self.base)
        conservation = order * divide_or_nan(counted, counted + gaps)
        if self.gaps == "symbol":
            with_gaps = weighted[:, : alphabet.gap + 1] * (counted[:, None] > 0)
            entropy, information = self._entropy(with_gaps)
        by_group = counts.weighted[..., : alphabet.size]
        worth = (counts.effective or counts.rows) / max(int(counts.weighted[:, 0].sum()), 1)
        return Profile(
            column=column + 1,
            position=numbering.positions[column],
            residue=numbering.residues(alphabet)[column],
            consensus=consensus_of(residues, alphabet.residues),
            counted=counted,
            gaps=gaps,
            missing=missing,
            entropy=entropy,
            information=information,
            conservation=np.where(missing > counted + gaps, np.nan, conservation),
            alignment=constant_column(first.name, len(column)),
            relative_entropy=relative,
            cross_entropy=cross,
            jsd=None if census.jsd is None else census.jsd[column],
            group=None if names is None else np.tile(names, len(columns)),
            divergence=None if names is None else among_groups(by_group, self.base)[column],
            weighted=residues.astype(np.float64) * worth,
            alphabet=alphabet,
            rna=first.rna,
            base=self.base,
            numbering=numbering,
            rows=counts.rows,
            effective_rows=counts.effective,
            genes=genes,
        )

    def _entropy(self, counts: Ints) -> tuple[Floats, Floats]:
        """Return the entropy, and the information."""
        entropy = shannon(counts, axis=1, base=self.base, estimator=self.estimator)
        return entropy, snap_to_zero(max_entropy(counts.shape[1], self.base) - entropy)

    def _against_background(
        self, residues: Ints, alphabet: Alphabet
    ) -> tuple[Floats, Floats] | tuple[None, None]:
        """Return the relative entropy, and the cross entropy."""
        if self.background is None:
            return None, None
        costs = self.background.cost(np.arange(alphabet.size, dtype=np.uint64), alphabet)
        total = (residues * np.where(residues > 0, costs, 0)).sum(axis=1)
        cross = divide_or_nan(total, residues.sum(axis=1)) / nats_per_unit(self.base)
        return snap_to_zero(cross - shannon(residues, axis=1, base=self.base)), cross
