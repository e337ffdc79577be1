"""New rows of an alignment, read the way a tree's training rows were."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from seqentropy._support.arrays import Ints, Texts
from seqentropy.alignment.alignment_options import Selection
from seqentropy.alignment.ids import name_of
from seqentropy.alignment.numbering import Numbering
from seqentropy.alignment.reference import ReferenceName
from seqentropy.alignment.sites import as_protein
from seqentropy.alignment.sources.each_alignment import AnyAlignment, rows_of
from seqentropy.alignment.sources.row_source import Rows
from seqentropy.alignment.translation import Translation
from seqentropy.errors import InputError
from seqentropy.gain.dataset import Attribute, SiteLayout
from seqentropy.gain.site_attributes import layout_of, symbols_of


def values_at_sites(
    alignment: AnyAlignment, attributes: Sequence[Attribute], trained: SiteLayout
) -> tuple[Texts, list[Ints]]:
    """Return the rows' ids, and for each attribute their values' codes, or -1 if unknown."""
    selection = Selection(reference=_reference_of(trained), keep_end_gaps=trained.keep_end_gaps)
    with rows_of(alignment, selection) as rows:
        _require_same(trained, layout_of(rows))
        rows = _translated(rows, trained)
        states = rows.states
        column_of = {label: column for column, label in enumerate(rows.info.numbering.labels())}
        # A site that is inserted in no row here is a gap wherever the position before it was read.
        is_absent = np.array([x.name not in column_of for x in attributes], bool)
        columns = [
            column_of.get(x.name, column_of.get(x.name.partition("+")[0], 0)) for x in attributes
        ]
        pieces = [(x.ids, states.codes[x.letters[:, columns]]) for x, _, _ in rows]
    ids, codes = map(np.concatenate, zip(*pieces, strict=True))
    codes[is_absent & (codes != states.missing)] = states.gap
    values = zip(attributes, codes.T, strict=True)
    return ids, [_codes_in(attribute, rows)[own] for attribute, own in values]


def _reference_of(trained: SiteLayout) -> ReferenceName | bool:
    if trained.reference is None:
        return False
    fallback = None
    first, last = trained.extent
    # Rows as wide as a reference without gaps are in its positions, as Nextclade writes them.
    if trained.reference_gaps is not None or trained.width == abs(last - first) + 1:
        is_letter = np.isin(np.arange(trained.width), trained.reference_gaps or (), invert=True)
        steps = np.where(is_letter, np.cumsum(is_letter) - 1, np.nan)
        position = first + (steps if last >= first else -steps)
        fallback = Numbering(trained.width, trained.reference, position)
    names = trained.reference, name_of(trained.reference)
    return ReferenceName(names, required=False, fallback=fallback)


def _translated(rows: Rows, trained: SiteLayout) -> Rows:
    if trained.gene is None:
        return rows
    translation = Translation.of((trained.gene,), rows.info.numbering, None, rows.info.file)
    stream = (x._replace(piece=translation.apply(x.piece)) for x in rows.stream)
    return dataclasses.replace(rows, stream=stream, info=as_protein(rows.info, translation))


def _codes_in(attribute: Attribute, rows: Rows) -> Ints:
    """Return the code of each state, the last of which is missing. In nucleotides, U is T."""
    spelling = {"U": "T"} if rows.info.alphabet.name == "dna" else {}
    code = {spelling.get(value, value): index for index, value in enumerate(attribute.values)}
    return np.array(
        [*(code.get(spelling.get(x, x), -1) for x in symbols_of(rows.states)), -1], np.int64
    )


def _require_same(trained: SiteLayout, given: SiteLayout) -> None:
    if trained.alphabet != given.alphabet:
        raise InputError(
            f"the tree was trained on {trained.alphabet}, but this is {given.alphabet}."
        )
    if trained.reference is None and trained.width != given.width:
        raise InputError(
            f"the tree was trained on {trained.width:,} columns, but this has {given.width:,}. "
            "Align the rows to the same columns, or train with `reference`."
        )
    if trained.reference is not None and given.reference is None:
        raise InputError(
            f"the tree numbers its sites by '{trained.reference}', which is not among the rows. "
            "Add it to the alignment."
        )
    if trained.extent != given.extent:
        ranges = ["{}-{}".format(*sites.extent) for sites in (trained, given)]
        raise InputError(
            f"the reference '{trained.reference}' had the positions {ranges[0]} in training, but "
            f"has {ranges[1]} here. Use the same reference sequence."
        )
