"""The words of titles and axes that figures of alignments share."""

from collections.abc import Sequence
from pathlib import PurePath

from seqentropy.alignment.codons import Codons
from seqentropy.alignment.ids import name_of
from seqentropy.alignment.numbering import Numbering
from seqentropy.alignment.sites import AlignmentResult
from seqentropy.errors import plural
from seqentropy.plot.sites import Sites, pooled_residues
from seqentropy.plot.style import LABEL, literal, shortened, text_inches


def position_label(numbering: Numbering) -> str:
    reference = numbering.reference and literal(name_of(numbering.reference), 40)
    if numbering.gene:
        return f"Codon of {literal(numbering.gene, 30)}" + (f" in {reference}" if reference else "")
    return f"Position in {reference}" if reference else "Alignment column"


def sample_name(result: AlignmentResult) -> str:
    """Return the name of a file of reads, or nothing for an alignment of rows."""
    return PurePath(result.info.file).name if result.info.is_reads else ""


def title_of(result: AlignmentResult) -> str:
    name = literal(result.name, 40)
    if result.info.is_reads:
        return f"{literal(sample_name(result), 40)}: reads on {name}"
    if result.numbering.gene:
        name += f", {literal(result.numbering.gene, 30)}"
    worth = f" ({result.effective_rows:,.1f} effective)" if result.effective_rows else ""
    return f"{name}: {plural(result.info.rows, 'sequence')}{worth}"


def site_name(groups: Sequence[Sites], score: str, index: int, *, with_gene: bool) -> str:
    """Name a site as people name a change: D614G is the reference's D, and the commonest other.

    With no reference a change has no direction, and is 614 G/D. A site that scores high for being
    conserved is G614.
    """
    sites = groups[0]
    if isinstance(sites, Codons):
        gene, place = f"{literal(sites.gene[index], 14)} " * with_gene, str(sites.codon[index])
    else:
        gene, place = "", sites.numbering.labels(sites.column[[index]] - 1)[0]
    if "+" in place or sites.weighted is None:
        return place
    counts = dict(zip(sites.symbols, pooled_residues(groups, index), strict=True))
    ranked = sorted((x for x in counts if counts[x]), key=lambda letter: -counts[letter])
    residue = sites.residue[index] or "".join(ranked[:1])
    other = next((letter for letter in ranked if letter != residue), "")
    if score == "divergence" and sum(x.gaps[index] for x in groups) > counts.get(other, 0):
        other = "del"
    is_change = score in ("entropy", "codon_entropy", "divergence")
    if is_change and not sites.residue[index]:
        return f"{gene}{place} {residue}/{other}".rstrip("/")
    return f"{gene}{residue}{place}{other * is_change}"


def group_label(name: str, rows: int, inches: float, separator: str = "\n") -> str:
    size = f"{separator}n = {rows:,}" if rows else ""
    room = inches if separator == "\n" else max(inches - text_inches(size, LABEL), 0.4)
    return shortened(name, room, LABEL) + size
