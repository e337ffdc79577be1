"""From a file of aligned reads to a source of counts for each sequence or region in it."""

import itertools
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from operator import itemgetter

import numpy as np

from seqentropy.alignment.alignment_options import Selection
from seqentropy.alignment.genes import Gene
from seqentropy.alignment.numbering import Numbering
from seqentropy.alignment.sites import AlignmentInfo, CountSource, as_protein
from seqentropy.alignment.sources.aligned_reads import OpenReads, Read, ReadFile, Span
from seqentropy.alignment.sources.opening import codons_in_range, translation_for
from seqentropy.alignment.sources.pileup import BaseSource, Block, CodonSource, Pileup, Totals
from seqentropy.alignment.sources.pileup_genes import (
    codon_groups,
    codons_in,
    genes_by_sequence,
    span_of,
)
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError, OptionError, plural, quoted_list, warn

_LONGEST_FRAME = 300_000


def pileup_sources(
    reads: ReadFile, selection: Selection, *, as_codons: bool, by_gene: bool
) -> Generator[CountSource, None, None]:
    """Yield a source for each sequence that has reads, or for each region, in order of position.

    With `by_gene` and an annotation, the sequences that have no gene are left out.
    """
    _refuse_options(reads, selection, as_codons)
    options, totals = reads.options, Totals()
    needs_codons = as_codons or selection.is_translated
    with reads.open(selection) as opened:
        regions = _regions_by_sequence(reads, opened.lengths)
        genes = genes_by_sequence(selection, opened.lengths) if selection.genes else {}
        needs_genes = bool(genes) and (needs_codons or by_gene)
        if needs_genes and regions is not None:
            genes = _genes_in(regions, genes)
            regions = {name: spans for name, spans in regions.items() if name in genes}
        spans = _spans_to_read(regions, genes, opened.lengths) if needs_codons else regions
        left_out: list[str] = []
        wanted = genes if needs_genes else opened.lengths
        for name, batches in _by_sequence(opened, spans, wanted, left_out):
            numbering = Numbering(opened.lengths[name], reference=name)
            if opened.genome is not None:
                opened.genome.require(name, numbering.width)
            own = genes.get(name, ())
            info = AlignmentInfo(
                name, reads.file, DNA, numbering, genes=own, min_depth=options.min_depth
            )
            pileup = Pileup(info, batches, options, opened.genome, totals)
            if needs_codons:
                yield _codon_source(pileup, selection, (regions or {}).get(name), as_codons)
            elif regions is None:
                yield BaseSource(pileup, pileup.bases(), numbering.columns_in(selection.range))
            else:
                yield from _region_sources(pileup, regions[name])
    if left_out and selection.gene is None:
        warn(
            f"the reads on {quoted_list(left_out)} are left out: no gene is there.", file=reads.file
        )
    _warn_of_thresholds(totals, reads)


def _refuse_options(reads: ReadFile, selection: Selection, as_codons: bool) -> None:
    for_rows = {
        "exclude": selection.excluded_ids,
        "min_coverage": selection.min_coverage,
        "keep_end_gaps": selection.keep_end_gaps,
        "groups": selection.groups is not None,
        "name_field": selection.name_field,
    }
    if option := next((name for name, is_given in for_rows.items() if is_given), None):
        raise OptionError(f"`{option}` needs an alignment's rows, and cannot take aligned reads.")
    if selection.alphabet == "protein":
        raise OptionError("Aligned reads are DNA. For amino acids, use `gene` or `translate`.")
    if selection.genetic_code is not None and not (as_codons or selection.is_translated):
        raise OptionError(
            "`genetic_code` needs something to translate: give `gene` or `translate`."
        )
    if selection.reference is not None and not selection.has_reference_records:
        raise OptionError(
            "With aligned reads, `reference` is the genome's FASTA file (in a call, as "
            f"open_reference returns it), and '{selection.reference}' is none. "
            "To choose a sequence, use `region`."
        )
    if selection.range is not None and reads.options.region is not None:
        raise OptionError("Choose the positions by `range` or by `region`, not both.")


def _regions_by_sequence(
    reads: ReadFile, lengths: Mapping[str, int]
) -> dict[str, list[Span]] | None:
    if (regions := reads.options.region) is None:
        return None
    regions.require_found(lengths, reads.file)
    found, spans = regions.locate(lengths, reads.file), dict[str, set[Span]]()
    for name, start, end in zip(found.chrom, found.start.tolist(), found.end.tolist(), strict=True):
        if start < end:
            spans.setdefault(name, set()).add((start, end))
    if not spans:
        raise InputError("`region` holds no position of the reference.")
    return {name: sorted(spans[name]) for name in lengths if name in spans}


def _genes_in(
    regions: dict[str, list[Span]], genes: dict[str, tuple[Gene, ...]]
) -> dict[str, tuple[Gene, ...]]:
    """Keep the genes that have a base in some region."""
    kept = {}
    for name in regions.keys() & genes.keys():
        starts, ends = np.array(regions[name]).T
        kept[name] = tuple(
            gene
            for gene in genes[name]
            if any(((starts < last) & (first <= ends)).any() for first, last, _ in gene.parts)
        )
    if not any(kept.values()):
        raise InputError("no gene lies in `region`.")
    return {name: own for name, own in kept.items() if own}


def _spans_to_read(
    regions: dict[str, list[Span]] | None,
    genes: dict[str, tuple[Gene, ...]],
    lengths: Mapping[str, int],
) -> dict[str, list[Span]] | None:
    """A codon at a region's edge has bases outside it, and even in another exon."""
    if regions is None:
        return None
    return {
        name: sorted(map(span_of, genes[name])) if genes else [(0, lengths[name])]
        for name in regions
    }


def _by_sequence(
    opened: OpenReads,
    spans: dict[str, list[Span]] | None,
    wanted: Mapping[str, object],
    left_out: list[str],
) -> Iterator[tuple[str, Iterable[list[Read]]]]:
    """Yield the wanted sequences that have reads or spans, or failing that the first of them."""
    order = {name: number for number, name in enumerate(opened.lengths)}
    required, is_first = deque(spans or ()), True
    for name, batches in itertools.groupby(opened.batches(spans), itemgetter(0)):
        while required and order[required[0]] <= order[name]:
            if (without_reads := required.popleft()) != name:
                yield without_reads, ()
        if name in wanted:
            is_first = False
            yield name, map(itemgetter(1), batches)
        else:
            left_out.append(name)
    if spans is None and is_first:
        required.append(next(iter(wanted)))
    yield from ((name, ()) for name in required)


def _region_sources(pileup: Pileup, spans: list[Span]) -> Iterator[BaseSource]:
    """Regions may overlap, so a block is held for as long as a later region needs it."""
    blocks, held = pileup.bases(), list[Block]()
    later_ends = np.maximum.accumulate([0, *(end for _, end in spans[:0:-1])])[::-1]
    next_starts = [*(start for start, _ in spans[1:]), 0]

    def blocks_until(next_start: int, later_end: int) -> Iterator[Block]:
        earlier = list(held)
        held[:] = (block for block in earlier if block.columns[-1] >= next_start)
        yield from earlier
        for block in blocks:
            if block.columns[-1] >= next_start and block.columns[0] < later_end:
                held.append(block)
            yield block

    for span, next_start, later_end in zip(spans, next_starts, later_ends, strict=True):
        yield BaseSource(pileup, blocks_until(next_start, later_end), range(*span))


def _codon_source(
    pileup: Pileup, selection: Selection, spans: list[Span] | None, as_codons: bool
) -> CodonSource:
    info = pileup.info
    if info.genes and selection.gene is None:
        if selection.range is not None:
            columns = info.numbering.columns_in(selection.range)
            spans = [(columns.start, columns.stop)]
        groups = codon_groups(info, selection.genetic_code, spans)
        return CodonSource(pileup, groups, info, range(0), is_chosen=False)
    if not info.genes and info.numbering.width > _LONGEST_FRAME:
        raise InputError(
            f"'{info.name}' has {info.numbering.width:,} bases, and over {_LONGEST_FRAME:,} are "
            "not taken as one reading frame. Give its annotation as `genes`."
        )
    gene = translation_for(info, selection)
    codons = codons_in(spans, codons_in_range(gene, info, selection))
    if not len(codons):
        raise InputError("no codon lies in `region`.")
    info = info if as_codons else as_protein(info, gene)
    columns = range(codons.number[0] - 1, codons.number[-1])
    return CodonSource(pileup, [(0, codons)], info, columns, selection.gene is not None)


def _warn_of_thresholds(totals: Totals, reads: ReadFile) -> None:
    options = reads.options
    if not totals.with_data + totals.missing:
        warn("no read was counted.", file=reads.file)
    elif totals.missing > totals.with_data:
        warn(
            f"over half of what the reads hold is missing, at `min_quality={options.min_quality}`. "
            "Long reads usually need a lower one.",
            file=reads.file,
        )
    elif totals.deepest < options.min_depth:
        warn(
            f"no site has scores: the deepest has {plural(totals.deepest, 'read')}, "
            f"under `min_depth={options.min_depth}`.",
            file=reads.file,
        )
