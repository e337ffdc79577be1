"""An alignment's columns as attributes. An inner gap is a value, and missing data is unknown."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Ints, Texts, text_array
from seqentropy.alignment._counts import states_at
from seqentropy.alignment.alignment_options import Selection
from seqentropy.alignment.sites import AlignmentInfo, require_comparable_groups
from seqentropy.alignment.sources.each_alignment import AnyAlignment, rows_of
from seqentropy.alignment.sources.row_source import Rows
from seqentropy.alignment.states import States
from seqentropy.gain.dataset import Attribute, Dataset, SiteLayout


@dataclass(frozen=True, eq=False)
class SiteCounts:
    info: AlignmentInfo
    columns: Ints
    symbols: Texts
    classes: Texts
    pattern: Ints
    """For each column, its row of `patterns`. The constant columns share a few."""
    patterns: Ints
    """Counts by pattern, symbol and class."""
    varying: Dataset | None
    """The rows themselves, at the columns that have several symbols, if they were asked for."""


def count_sites(alignment: AnyAlignment, selection: Selection, *, with_rows: bool) -> SiteCounts:
    with rows_of(alignment, selection) as rows:
        rows = rows.replayable() if with_rows else rows
        sites = rows.all_columns()
        require_comparable_groups(sites.info)
        counts = sites.counts
        columns = sites.index[counts.varies(with_gaps=True)]
        varying = _rows_at(rows, columns, sites.info) if with_rows else None
    return SiteCounts(
        sites.info,
        sites.index,
        symbols_of(counts.states),
        text_array(sites.info.group_rows),
        counts.pattern,
        counts.plain[..., :-1].transpose(0, 2, 1),
        varying,
    )


def symbols_of(states: States) -> Texts:
    return text_array([*states.symbols, "-"])


def layout_of(rows: Rows) -> SiteLayout:
    """Describe the alignment as it was before any translation, which new rows must follow."""
    info, selection = rows.info, rows.selection
    numbering, alphabet, gene = info.numbering, info.alphabet.name, None
    if info.translation:
        numbering, alphabet, [gene] = info.translation.genome, "dna", info.translation.genes
        gene = dataclasses.replace(gene, genetic_code=selection.genetic_code or gene.genetic_code)
    is_from_file = numbering.reference is not None and selection.has_reference_records
    gaps = tuple(np.flatnonzero(np.isnan(numbering.coordinates)).tolist()) if is_from_file else None
    return SiteLayout(
        alphabet,
        numbering.width,
        numbering.reference,
        numbering.ends,
        selection.keep_end_gaps,
        gene,
        gaps,
    )


def _rows_at(rows: Rows, columns: Ints, info: AlignmentInfo) -> Dataset:
    pieces, groups = [], []
    for piece, own, _ in rows:
        states = states_at(piece.letters, columns, rows.states.codes)
        pieces.append(states.T.astype(np.int8, order="C"))
        groups.append(own)
    codes, labels = np.concatenate(pieces, axis=1), np.concatenate(groups)
    named = zip(info.numbering.labels(columns), codes, strict=True)
    symbols = symbols_of(rows.states)
    attributes = [Attribute(name, _renumber(own, symbols)) for name, own in named]
    classes = _renumber(labels, text_array(rows.log.group_numbers))
    return Dataset(
        attributes, codes, "group", classes, labels, info.file, sites=layout_of(rows), info=info
    )


def _renumber(codes: np.typing.NDArray[np.signedinteger], names: Texts) -> Texts:
    """Recode in place by first appearance, as a table's values are, and return the names so."""
    found, first = np.unique(codes, return_index=True)
    order = [code for code in found[np.argsort(first)].tolist() if code < len(names)]
    new = np.full(len(names) + 1, -1, codes.dtype)
    new[order] = np.arange(len(order))
    codes[:] = new[codes]
    return names[order]
