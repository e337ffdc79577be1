"""Finding the reference among rows that go by once."""

import enum
from dataclasses import dataclass, field

import numpy as np

from seqentropy.alignment.reference import Numbering, name_of, unversioned
from seqentropy.alignment.rows import Alignment
from seqentropy.errors import InputError, quoted_list, warn
from seqentropy.sequence.batch import ids_of

_MOST_LISTED = 8


class _Claim(enum.IntEnum):
    """How well a row answers to a name. The best claim wins."""

    NONE = 0
    PREFIX = 1
    OTHER_VERSION = 2
    WITHOUT_SPAN = 3
    EXACT = 4


@dataclass
class ReferenceFinder:
    names: tuple[str, ...]
    optional: bool = False
    """The names are an annotation's: none need occur, and a prefix is not enough."""
    _claim: _Claim = _Claim.NONE
    _rows: list[Alignment] = field(default_factory=list)
    _first_ids: list[str] = field(default_factory=list)
    _source: str = ""
    _is_repeated: bool = False

    def watch(self, piece: Alignment) -> None:
        self._note(piece.take(slice(_MOST_LISTED)).ids.tolist(), piece.source)
        stems = tuple(map(unversioned, self.names)) if self.optional else self.names
        for row in [i for i, title in enumerate(piece.titles) if title.startswith(stems)]:
            self._consider(self._claim_of(piece.titles[row]), piece, row)

    def include(self, later: "ReferenceFinder") -> None:
        """Add what another finder saw in later rows."""
        self._note(later._first_ids, later._source)
        for row in later._rows:
            self._consider(later._claim, row, 0)

    @property
    def is_certain(self) -> bool:
        """No later row can have a better claim."""
        return self._claim == _Claim.EXACT

    def numbering(self, width: int) -> Numbering:
        if len(self._rows) > 1:
            problem = (
                f"the reference {quoted_list(self.names)} could be any of several rows: "
                f"{quoted_list(row.titles[0][:60] for row in self._rows)}. "
                "Give `reference` an id, or a whole header, that no other row has."
            )
        elif self._rows:
            if self._is_repeated:
                warn(
                    "the reference occurs more than once, and each copy counts.", file=self._source
                )
            [row], by_whole_header = self._rows, any(" " in name for name in self.names)
            return Numbering.by(row, row.titles[0] if by_whole_header else row.ids[0])
        elif self.optional:
            return Numbering(width)
        else:
            problem = (
                f"no row is named {quoted_list(self.names)}, as `reference` asks. "
                f"The first rows are {quoted_list(self._first_ids)}."
            )
        raise InputError(problem, file=self._source)

    def _note(self, ids: list[str], source: str) -> None:
        self._first_ids = (self._first_ids + ids)[:_MOST_LISTED]
        self._source = self._source or source

    def _claim_of(self, title: str) -> _Claim:
        [row_id] = ids_of([title])
        if row_id in self.names or title in self.names:
            return _Claim.EXACT
        if name_of(row_id) in self.names:
            return _Claim.WITHOUT_SPAN
        if unversioned(name_of(row_id)) in map(unversioned, self.names):
            return _Claim.OTHER_VERSION
        return _Claim.NONE if self.optional else _Claim.PREFIX

    def _consider(self, claim: _Claim, piece: Alignment, index: int) -> None:
        if claim > self._claim:
            self._claim, self._rows, self._is_repeated = claim, [], False
        if claim == self._claim != _Claim.NONE and len(self._rows) < _MOST_LISTED:
            row = piece.take([index])
            # Aligners that work in batches repeat the reference in each.
            if any(_same(row, other) for other in self._rows):
                self._is_repeated = True
            else:
                self._rows.append(row)


def _same(row: Alignment, other: Alignment) -> bool:
    return bool(row.ids[0] == other.ids[0]) and np.array_equal(row.letters, other.letters)
