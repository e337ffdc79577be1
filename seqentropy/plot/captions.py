"""The words of titles and axes that figures of alignments share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from seqentropy.alignment.codons import Codons
from seqentropy.alignment.ids import name_of
from seqentropy.alignment.numbering import Numbering
from seqentropy.alignment.sites import AlignmentResult
from seqentropy.errors import plural
from seqentropy.plot.sites import SiteResult, pooled_residues
from seqentropy.plot.style import LABEL, escaped, shortened, text_inches


def position_label(numbering: Numbering) -> str:
    reference = numbering.reference and escaped(name_of(numbering.reference), 40)
    if numbering.gene:
        return f"Codon of {escaped(numbering.gene, 30)}" + (f" in {reference}" if reference else "")
    return f"Position in {reference}" if reference else "Alignment column"


def title_of(result: AlignmentResult) -> str:
    gene = result.numbering.gene if result.numbering.gene != result.name else None
    if result.info.is_reads:
        name = escaped(result.name, 40) + (f", {escaped(gene, 30)}" if gene else "")
        return titled(f"reads on {name}", PurePath(result.info.file).name)
    effective = f" ({result.effective_rows:,.1f} effective)" if result.effective_rows else ""
    return titled(plural(result.info.rows, "sequence") + effective, result.name, gene)


def titled(contents: str, *names: str | None) -> str:
    """Put the names of what is drawn before its contents. A pipe's name tells a reader nothing."""
    subject = ", ".join(escaped(name, 40) for name in names if name and name != "stdin")
    return f"{subject}: {contents}" if subject else contents[0].upper() + contents[1:]


def title_of_several(results: Sequence[AlignmentResult], total: int) -> str:
    """Return the title for the first of `total` results."""
    if total == 1:
        return title_of(results[0])
    is_samples = results[0].info.is_reads and len({x.name for x in results}) == 1
    counted = plural(total, "sample" if is_samples else "alignment")
    return counted if len(results) == total else f"The first {len(results)} of {counted}"


def names_of(results: Sequence[AlignmentResult]) -> list[str]:
    """Give each result a name of its own: its alignment's, or for reads its file's."""
    names = [x.name for x in results]
    if results[0].info.is_reads:
        files = {x.info.file: PurePath(x.info.file).name for x in results}
        if len(set(files.values())) < len(files):  # only their folders tell them apart
            files = {file: file for file in files}
        is_one_sequence = len(set(names)) == 1
        names = [files[x.info.file] + ("" if is_one_sequence else f", {x.name}") for x in results]
    seen, distinct = Counter[str](), []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return distinct


def shared_label(labels: Iterable[str]) -> str:
    """Return the label that all panels have for their x axis, or else one that suits them all."""
    distinct = set(labels)
    if len(distinct) == 1:
        return distinct.pop()
    return "Codon" if all(label.startswith("Codon") for label in distinct) else "Position"


def site_name(groups: Sequence[SiteResult], score: str, index: int, *, with_gene: bool) -> str:
    """Name a site as people name a change: D614G is the reference's D, and the commonest other.

    With no reference a change has no direction, and is 614 G/D. A site that scores high for being
    conserved is G614.
    """
    sites = groups[0]
    gene = f"{escaped(sites.gene[index], 14)} " if with_gene and isinstance(sites, Codons) else ""
    if isinstance(sites, Codons):
        place = str(sites.codon[index])
    else:
        place = sites.numbering.labels(sites.column[[index]] - 1)[0]
    if "+" in place or sites.weighted is None:
        return place
    counts = dict(zip(sites.symbols, pooled_residues(groups, index), strict=True))
    ranked = sorted((x for x in counts if counts[x]), key=lambda letter: -counts[letter])
    has_reference = sites.residue[index] in counts
    residue = sites.residue[index] if has_reference else "".join(ranked[:1])
    other = next((letter for letter in ranked if letter != residue), "")
    if score == "divergence" and sum(x.gaps[index] for x in groups) > counts.get(other, 0):
        other = "del"
    if score not in ("entropy", "codon_entropy", "divergence"):
        return f"{gene}{residue}{place}"
    if has_reference:
        return f"{gene}{residue}{place}{other}"
    return f"{gene}{place} {residue}/{other}".rstrip("/")


def group_label(name: str, rows: int, inches: float, separator: str = "\n") -> str:
    size = f"{separator}n = {rows:,}" if rows else ""
    room = inches if separator == "\n" else max(inches - text_inches(size, LABEL), 0.4)
    return shortened(name, room, LABEL) + size
