"""An alignment's columns as attributes. An inner gap is a value, and missing data is unknown."""

from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Ints, Texts, text_array
from seqentropy.alignment.counts import Coding
from seqentropy.alignment.groups import GroupsLike
from seqentropy.alignment.reference import Numbering
from seqentropy.alignment.rows import AlignmentLike
from seqentropy.alignment.scan import Reading, Scan, scanning
from seqentropy.alphabet import Alphabet
from seqentropy.gain.dataset import Attribute, Dataset, Sites


@dataclass(frozen=True, eq=False)
class SiteCounts:
    numbering: Numbering
    columns: Ints
    symbols: Texts
    classes: Texts
    counts: Ints
    """By column, symbol and class."""
    rows: int
    varying: Dataset | None
    """The rows themselves, at the columns that have several symbols, if they were asked for."""


def symbols_of(alphabet: Alphabet) -> Texts:
    return text_array(f"{alphabet.residues}-")


def sites_of(numbering: Numbering, alphabet: Alphabet, keep_end_gaps: bool) -> Sites:
    return Sites(alphabet.name, numbering.width, numbering.reference, numbering.ends, keep_end_gaps)


def count_sites(
    alignment: AlignmentLike, groups: GroupsLike, reading: Reading, *, with_rows: bool
) -> SiteCounts:
    with scanning(alignment, reading, groups) as scan:
        alphabet = scan.first.alphabet
        counted = scan.count(Coding.of(alphabet, reading.keep_end_gaps), again=with_rows)
        numbering, (present, classes) = scan.numbering(), counted.of_present(scan.groups)
        assert classes is not None
        columns = numbering.columns_in(reading.range)
        counts = present.plain[:, columns, : alphabet.gap + 1].transpose(1, 2, 0)
        varies = np.count_nonzero(counts.sum(axis=2), axis=1) > 1
        varying = _rows_at(scan, numbering, columns[varies]) if with_rows else None
    return SiteCounts(
        numbering, columns, symbols_of(alphabet), classes, counts, present.rows, varying
    )


def _rows_at(scan: Scan, numbering: Numbering, columns: Ints) -> Dataset:
    assert scan.groups is not None
    alphabet, keep_end_gaps = scan.first.alphabet, scan.reading.keep_end_gaps
    pieces, groups = [], []
    for piece, own, _ in scan.rows(again=False):
        pieces.append(piece.codes(keep_end_gaps).take(columns, axis=1).T.astype(np.int8, order="C"))
        groups.append(own)
    codes, labels = np.concatenate(pieces, axis=1), np.concatenate(groups)
    named, symbols = zip(numbering.labels()[columns], codes, strict=True), symbols_of(alphabet)
    attributes = [Attribute(name, _renumber(own, symbols)) for name, own in named]
    classes = _renumber(labels, text_array(scan.groups.names))
    sites = sites_of(numbering, alphabet, keep_end_gaps)
    return Dataset(attributes, codes, "group", classes, labels, scan.first.source, sites)


def _renumber(codes: np.typing.NDArray[np.signedinteger], names: Texts) -> Texts:
    """Recode in place by first appearance, as a table's values are, and return the names so."""
    found, first = np.unique(codes, return_index=True)
    order = [code for code in found[np.argsort(first)].tolist() if code < len(names)]
    new = np.full(len(names) + 1, -1, codes.dtype)
    new[order] = np.arange(len(order))
    codes[:] = new[codes]
    return names[order]
