"""Opening an alignment's rows: settling the reference, the groups and the genes."""

import contextlib
import dataclasses
from collections.abc import Iterable, Iterator

import numpy as np

from seqentropy._support.threads import peek
from seqentropy.alignment.alignment_options import Selection
from seqentropy.alignment.genes import Annotation, Gene
from seqentropy.alignment.groups import Grouping
from seqentropy.alignment.numbering import Numbering, parse_range
from seqentropy.alignment.reference import ReferenceName, numbering_by_record
from seqentropy.alignment.rows import Alignment
from seqentropy.alignment.sites import AlignmentInfo, as_protein
from seqentropy.alignment.sources.passes import Replay
from seqentropy.alignment.sources.row_selection import RowBlock, RowLog, RowSelector, well_covered
from seqentropy.alignment.sources.row_source import Rows
from seqentropy.alignment.translation import (
    Translation,
    gene_named,
    genes_named,
    no_such_gene,
    one_frame,
)
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError, OptionError, OtherSegmentError


def open_rows(
    pieces: Iterator[Alignment],
    selection: Selection,
    cleanup: contextlib.ExitStack,
    *,
    as_codons: bool = False,
    is_one_of_several: bool = False,
) -> Rows:
    """Settle the reference, the groups and the genes, reading ahead no further than that takes."""
    first, pieces = peek(pieces)
    first, ahead = first.take([0]), Replay(pieces, cleanup)
    name = _reference_name(selection)
    row = name.find(ahead) if name else None
    if name and row is not None:
        numbering = name.numbering_by(row)
    elif name and name.fallback and name.fallback.width == first.width:
        numbering = name.fallback
    elif selection.has_reference_records:
        numbering = numbering_by_record(selection.reference_records, first.width)
    elif first.unaligned is not None and selection.reference is None:
        numbering = Numbering.by(first, first.ids[0])  # the query of A2M and A3M
    else:
        numbering = Numbering(first.width)
    genes = selection.genes.genes_for(numbering) if selection.genes else ()
    if selection.genes and selection.gene is not None and not genes_named(selection.gene, genes):
        _refuse_absent_gene(selection.gene, selection.genes, numbering)
    info = AlignmentInfo(
        first.name,
        first.source,
        first.alphabet,
        numbering,
        rna=first.rna,
        genes=genes,
        secondary_structure=first.secondary_structure,
        first_row_as_written=None if first.unaligned is None else first.unaligned[0],
    )
    codons = None
    if as_codons or selection.is_translated:
        codons = translation_for(info, selection)
    elif selection.genetic_code is not None:
        raise OptionError(
            "`genetic_code` needs something to translate: give `gene` or `translate`."
        )
    if codons and not as_codons:
        info = as_protein(info, codons)
    selector = RowSelector(
        (name, row) if name and row is not None else None,
        selection.excluded_ids,
        Grouping.of(selection, ahead) if selection.has_groups else None,
        selection.keep_end_gaps,
        info.translation,
        is_one_of_several,
    )
    log = RowLog()
    stream = _selected(ahead.once_more(), selector, log, first.source)
    rows = Rows(stream, info, selection, selector, log, cleanup)
    if codons and as_codons:
        rows = dataclasses.replace(rows, codons=codons_in_range(codons, info, selection))
    return _covering(rows, codons if as_codons else None) if selection.min_coverage else rows


def translation_for(info: AlignmentInfo, selection: Selection) -> Translation:
    """Return the codons of the gene that was chosen, else of all genes, else of one frame."""
    if info.alphabet != DNA:
        raise InputError("only nucleotides can be translated, but this reads as protein.")
    genes: tuple[Gene, ...] = info.genes or (one_frame(info.name, info.numbering),)
    if selection.gene is not None:
        genes = (gene_named(selection.gene, genes),)
    return Translation.of(genes, info.numbering, selection.genetic_code, info.file)


def codons_in_range(codons: Translation, info: AlignmentInfo, selection: Selection) -> Translation:
    """A range is in codons under `gene` or `translate`, and otherwise in the genome's positions."""
    if selection.range is None:
        return codons
    if selection.is_translated:
        low, high = parse_range(selection.range)
        inside = (low <= codons.number) & (codons.number <= high)
    else:
        columns = info.numbering.columns_in(selection.range)
        is_chosen = (columns.start <= codons.columns) & (codons.columns < columns.stop)
        inside = np.count_nonzero(is_chosen, axis=1) > 0
    if not inside.any():
        raise InputError("no codon lies in the range.")
    return codons.take(inside)


def _refuse_absent_gene(gene: str, annotation: Annotation, numbering: Numbering) -> None:
    """Name the segment that has the gene, or else the genes of all segments."""
    sequences = annotation.sequences
    if len(sequences) == 1:
        return
    for name, sequence in sequences.items():
        if genes_named(gene, sequence.genes):
            raise OtherSegmentError(
                f"the gene '{gene}' lies on '{name}', and not within {numbering.extent}."
            )
    raise no_such_gene(gene, (x for sequence in sequences.values() for x in sequence.genes))


def _reference_name(selection: Selection) -> ReferenceName | None:
    if isinstance(selection.reference, ReferenceName):
        return selection.reference
    if type(selection.reference) is int or isinstance(selection.reference, str):
        return ReferenceName((str(selection.reference),), required=True)
    if selection.reference is None and selection.genes:
        return ReferenceName(tuple(selection.genes.sequences), required=False)
    return None


def _selected(
    pieces: Iterable[Alignment], selector: RowSelector, log: RowLog, file: str
) -> Iterator[RowBlock]:
    yield from selector.select(pieces, log)
    selector.report(log, file)


def _covering(rows: Rows, codons: Translation | None) -> Rows:
    """Leave out the rows under `min_coverage`: of one gene if that was chosen, else of all."""
    if codons and rows.selection.gene is not None:
        columns = np.unique(codons.columns)
    else:
        rows, columns = rows.with_main_columns()
    stream = well_covered(rows.stream, columns, rows.selection.min_coverage, rows.log)
    return dataclasses.replace(rows, stream=stream)
