"""The genes of the sequences that reads are aligned to, and their codons a few at a time."""

import dataclasses
from collections.abc import Iterator, Mapping

import numpy as np

from seqentropy.alignment.alignment_options import Selection
from seqentropy.alignment.genes import Annotation, Gene
from seqentropy.alignment.ids import unversioned
from seqentropy.alignment.numbering import Numbering
from seqentropy.alignment.sites import AlignmentInfo
from seqentropy.alignment.sources.aligned_reads import Span
from seqentropy.alignment.translation import Translation, gene_named
from seqentropy.errors import InputError, quoted_list, warn

_BASES_PER_GROUP = 30_000


def genes_by_sequence(
    selection: Selection, lengths: Mapping[str, int]
) -> dict[str, tuple[Gene, ...]]:
    """Return the genes of each sequence that has any, or only the one gene that was chosen."""
    assert selection.genes is not None
    genes = {}
    for name, annotated in _annotated_names(selection.genes, lengths).items():
        own = Annotation({name: selection.genes.sequences[annotated]}, selection.genes.source)
        if found := own.genes_for(Numbering(lengths[name], reference=name)):
            genes[name] = found
    if not genes:
        raise InputError(
            f"it has genes on {quoted_list(selection.genes.sequences)}, but the reads are aligned "
            f"to {quoted_list(lengths)}. Give the sequences the same names in both.",
            file=selection.genes.source,
        )
    if selection.gene is None:
        return genes
    chosen = gene_named(selection.gene, tuple(gene for own in genes.values() for gene in own))
    return {name: (chosen,) for name, own in genes.items() if chosen in own}


def codon_groups(
    info: AlignmentInfo, genetic_code: int | None, spans: list[Span] | None
) -> Iterator[tuple[int, Translation]]:
    """Yield the codons of neighbouring genes together, as `Pileup.triplets` takes them."""
    groups = _neighbours(info.genes)
    starts = [min(span_of(info.genes[number])[0] for number in group) for group in groups]
    is_empty = True
    for start, group in zip(np.minimum.accumulate(starts[::-1])[::-1], groups, strict=True):
        genes = tuple(info.genes[number] for number in group)
        codons = codons_in(spans, Translation.of(genes, info.numbering, genetic_code, info.file))
        if len(codons):
            is_empty = False
            yield (
                start,
                dataclasses.replace(codons, genes=info.genes, gene=np.take(group, codons.gene)),
            )
    if is_empty:
        raise InputError("no codon lies in the range.")


def codons_in(spans: list[Span] | None, codons: Translation) -> Translation:
    """Keep the codons that have a base in one of some spans, which are in order of their starts."""
    if spans is None:
        return codons
    starts, ends = np.array([(0, 0), *spans]).T
    reach = np.maximum.accumulate(ends)[np.searchsorted(starts, codons.columns, side="right") - 1]
    return codons.take(np.asarray((codons.columns < reach).any(axis=1)))


def span_of(gene: Gene) -> Span:
    return min(part.first for part in gene.parts) - 1, max(part.last for part in gene.parts)


def _annotated_names(annotation: Annotation, lengths: Mapping[str, int]) -> dict[str, str]:
    """Return what the annotation calls each sequence: the same, or the same in another version."""
    known = {unversioned(name): name for name in annotation.sequences if name not in lengths}
    names = {
        name: name if name in annotation.sequences else known[unversioned(name)]
        for name in lengths
        if name in annotation.sequences or unversioned(name) in known
    }
    if not names and len(lengths) == len(annotation.sequences) == 1:
        # One genome often has two accessions, such as GenBank's and RefSeq's.
        [(name, length)], [(other, annotated)] = lengths.items(), annotation.sequences.items()
        if annotated.length == length:
            warn(f"its '{other}' is taken for '{name}', which is as long.", file=annotation.source)
            return {name: other}
    return names


def _neighbours(genes: tuple[Gene, ...]) -> list[list[int]]:
    """Group the genes' numbers, in order of position and within a group as they were."""
    groups, size = list[list[int]](), 0
    for number in sorted(range(len(genes)), key=lambda number: span_of(genes[number])[1]):
        if not groups or size >= _BASES_PER_GROUP:
            groups.append([])
            size = 0
        groups[-1].append(number)
        size += sum(part.last - part.first + 1 for part in genes[number].parts)
    return list(map(sorted, groups))
