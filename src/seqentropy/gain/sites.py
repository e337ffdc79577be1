"""An alignment's columns as attributes. An inner gap is a value, and missing data is unknown."""

from dataclasses import dataclass

import numpy as np

from seqentropy.alignment.counts import Coding
from seqentropy.alignment.groups import GroupsLike
from seqentropy.alignment.reference import Numbering
from seqentropy.alignment.rows import AlignmentLike
from seqentropy.alignment.scan import Reading, scanning
from seqentropy.alphabet import Alphabet
from seqentropy.arrays import Ints, Texts, texts
from seqentropy.gain.dataset import Attribute, Dataset, Sites


@dataclass(frozen=True, eq=False)
class SiteCounts:
    name: str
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
    return texts(f"{alphabet.residues}-")


def sites_of(numbering: Numbering, alphabet: Alphabet, keep_end_gaps: bool) -> Sites:
    known = numbering.coordinates[~np.isnan(numbering.coordinates)]
    extent = int(known[0]), int(known[-1])
    return Sites(alphabet.name, numbering.width, numbering.reference, extent, keep_end_gaps)


def count_sites(
    alignment: AlignmentLike, groups: GroupsLike, reading: Reading, *, with_rows: bool
) -> SiteCounts:
    with scanning(alignment, reading, groups) as scan:
        first, alphabet = scan.first, scan.first.alphabet
        by_group = scan.count(Coding.of(alphabet, reading.keep_end_gaps), again=with_rows).plain
        assert scan.groups is not None
        numbering, present = scan.numbering(), scan.groups.present()
        columns = np.arange(first.width)[numbering.columns_in(reading.range)]
        counts = by_group[np.ix_(present, columns)][..., : alphabet.missing].transpose(1, 2, 0)
        names, symbols, varying = texts(scan.groups.names), symbols_of(alphabet), None
        if with_rows:
            kept = columns[np.count_nonzero(counts.sum(axis=2), axis=1) > 1]
            pieces = [
                (piece.codes(reading.keep_end_gaps).take(kept, axis=1).T.view(np.int8), labels)
                for piece, labels in scan.rows(again=False)
            ]
            codes = np.concatenate([codes for codes, _ in pieces], axis=1)
            labels = np.concatenate([labels for _, labels in pieces])
            del pieces
            codes = np.ascontiguousarray(codes)
            attributes = [
                Attribute(name, _renumber(own, symbols))
                for name, own in zip(numbering.labels()[kept], codes, strict=True)
            ]
            classes, sites = (
                _renumber(labels, names),
                sites_of(numbering, alphabet, reading.keep_end_gaps),
            )
            varying = Dataset(attributes, codes, "group", classes, labels, first.source, sites)
    rows = int(by_group[:, 0].sum())
    return SiteCounts(
        first.name, numbering, columns, symbols, names[present], counts, rows, varying
    )


def _renumber(codes: np.typing.NDArray[np.signedinteger], names: Texts) -> Texts:
    """Recode in place by first appearance, as a table's values are, and return the names so."""
    found, first = np.unique(codes, return_index=True)
    order = [code for code in found[np.argsort(first)].tolist() if code < len(names)]
    new = np.full(len(names) + 1, -1, codes.dtype)
    new[order] = np.arange(len(order))
    codes[:] = new[codes]
    return names[order]
