"""Finding the reference: among rows that go by once, or among the records of a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from seqentropy.alignment.ids import IdIndex, Match, first_word, name_of, unversioned
from seqentropy.alignment.numbering import Numbering
from seqentropy.alignment.rows import Alignment
from seqentropy.errors import InputError, quoted_list, warn
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.records import as_batches

_MOST_LISTED = 8


@dataclass
class Candidates:
    """The rows that best answer to the reference's name, among those seen so far."""

    match: Match | None = None
    rows: list[Alignment] = field(default_factory=list)
    copies: int = 0

    def add(self, match: Match, row: Alignment) -> None:
        if self.match is None or match > self.match:
            self.match, self.rows, self.copies = match, [], 0
        if match == self.match and len(self.rows) < _MOST_LISTED:
            # Aligners that work in batches repeat the reference in each.
            if any(_is_copy(row, other) for other in self.rows):
                self.copies += 1
            else:
                self.rows.append(row)


@dataclass(frozen=True)
class ReferenceName:
    """The name that a user gave, or the names of an annotation's sequences."""

    names: tuple[str, ...]
    required: bool
    """An annotation's names need not occur. They match another version, and never a prefix."""
    fallback: Numbering | None = None
    """For an alignment of its width in which no row has the name."""

    def matches(self, piece: Alignment) -> Iterator[tuple[Match, Alignment]]:
        """Yield the rows that answer to a name."""
        stems = [unversioned(first_word(name)) for name in self.names]
        is_likely = (any(stem in title for stem in stems) for title in piece.titles)
        if len(stems) == 1:  # the usual case, and twice as fast
            is_likely = (stems[0] in title for title in piece.titles)
        for row in np.flatnonzero(np.fromiter(is_likely, bool, len(piece))).tolist():
            if match := self._match(piece.titles[row]):
                yield match, piece.take([row])

    def find(self, pieces: Iterable[Alignment]) -> Alignment | None:
        """Read until a row answers to a name by more than a prefix, or else to the end."""
        candidates, first_ids = Candidates(), list[str]()
        for piece in pieces:
            first_ids += piece.take(slice(_MOST_LISTED - len(first_ids))).ids.tolist()
            for match, row in self.matches(piece):
                candidates.add(match, row)
            if (candidates.match or Match.PREFIX) > Match.PREFIX:
                break
        self._require_one(candidates.rows)
        if self.required and not candidates.rows:
            raise InputError(
                f"no row is named {quoted_list(self.names)}, as `reference` asks. "
                f"The first rows are {quoted_list(first_ids)}."
            )
        return next(iter(candidates.rows), None)

    def numbering_by(self, row: Alignment) -> Numbering:
        """Call the reference by its id, unless it was found by a later part of its header."""
        title, row_id = row.titles[0], row.ids[0]
        is_by_id = any(unversioned(name) in row_id for name in self.names)
        return Numbering.by(row, row_id if is_by_id else title)

    def confirm(self, chosen: Alignment, candidates: Candidates) -> None:
        """Once all rows have gone by, refuse a later row that answers as well as the chosen."""
        self._require_one([chosen, *(x for x in candidates.rows if not _is_copy(x, chosen))])
        if candidates.copies:
            warn("the reference occurs more than once, and each copy counts.", file=chosen.source)

    def _match(self, title: str) -> Match | None:
        if found := IdIndex(self.names).find(title):
            return found[0]
        if self.required:
            return Match.PREFIX if title.startswith(self.names) else None
        accession = unversioned(name_of(first_word(title)))
        return Match.OTHER_VERSION if accession in map(unversioned, self.names) else None

    def _require_one(self, rows: list[Alignment]) -> None:
        if len(rows) > 1:
            raise InputError(
                f"the reference {quoted_list(self.names)} could be any of several rows: "
                f"{quoted_list(row.titles[0][:60] for row in rows)}. Give `reference` an id, or "
                "a whole header, that no other row has, or put the reference first."
            )


def records_as_rows(records: Any) -> list[Alignment]:
    """Take the records that may be a reference, each as an alignment of one row."""
    if isinstance(records, Alignment):
        return [records.take([row]) for row in range(len(records))]
    return [row for batch in as_batches(records, "protein") for row in _rows_of(batch)]


def numbering_by_record(records: list[Alignment], width: int) -> Numbering:
    """Number by the one record that is as long as the alignment is wide."""
    fitting = [record for record in records if record.width == width]
    if len(fitting) == 1:
        return Numbering.by(fitting[0], fitting[0].ids[0])
    if fitting:
        found = f"several: {quoted_list(x.ids[0] for x in fitting)}"
    else:
        found = ", ".join(f"'{x.ids[0]}' of {x.width:,} letters" for x in records[:3]) or "nothing"
    raise InputError(
        f"the alignment has {width:,} columns, and `reference` must hold one record as long, "
        f"but it holds {found}. If the reference has to be aligned, add it to the alignment."
    )


def _rows_of(batch: Batch) -> Iterator[Alignment]:
    for index, title in enumerate(batch.titles):
        titles, letters = np.array([title], object), batch.letters_of(index)[None]
        yield Alignment(first_word(title), batch.source, batch.alphabet, titles, letters)


def _is_copy(row: Alignment, other: Alignment) -> bool:
    return bool(row.ids[0] == other.ids[0]) and np.array_equal(row.letters, other.letters)
