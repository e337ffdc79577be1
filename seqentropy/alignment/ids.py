"""Finding rows by the ids that people type, or that their tables hold."""

import enum
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

SPAN = re.compile(r"(.+)/(\d{1,15})-(\d{1,15})")
"""A name, and the part of that sequence which a row holds."""

_VERSION = re.compile(r"(?<=\d)\.\d+$")


class Match(enum.IntEnum):
    """How well a header answers to an id. The highest wins."""

    PREFIX = 1
    OTHER_VERSION = 2
    WITHOUT_VERSION = 3
    FIELD = 4
    NAME = 5
    EXACT = 6


def name_of(row_id: str) -> str:
    """Leave off the ``/start-end`` that says which part of a sequence a row holds."""
    return spanned[1] if (spanned := SPAN.fullmatch(row_id)) else row_id


def unversioned(accession: str) -> str:
    return _VERSION.sub("", accession)


def first_word(title: str) -> str:
    return title.split(None, 1)[0] if title else ""


def aliases(title: str) -> Iterator[tuple[Match, str]]:
    """Yield the names that a header answers to, the best first.

    >>> sorted({name for _, name in aliases("_R_sp|P1.2|HBB")})
    ['HBB', 'P1', 'P1.2', '_R_sp|P1.2|HBB', 'sp', 'sp|P1.2|HBB']
    """
    yield Match.EXACT, title
    yield Match.EXACT, first_word(title)
    title = title.removeprefix("_R_")  # MAFFT's mark on a row that it reverse-complemented
    row_id = first_word(title)
    names = [title, row_id, name_of(row_id)]
    yield from ((Match.NAME, name) for name in names)
    fields = [*title.split("|"), *name_of(row_id).split("|")] if "|" in title else []
    fields = [field.strip() for field in fields]
    yield from ((Match.FIELD, field) for field in fields)
    yield from ((Match.WITHOUT_VERSION, unversioned(name)) for name in (*names, *fields))


class IdIndex:
    """Looks headers up among some ids."""

    def __init__(self, ids: Sequence[str]) -> None:
        self._exact = {name: index for index, name in enumerate(ids) if name}
        # An id may be the longer of the two: an accession with its version, or a whole header
        # of which the alignment has kept only the first word.
        self._unversioned = self._by_shorter_form(unversioned)
        self._first_words = self._by_shorter_form(first_word)

    def find(self, title: str) -> tuple[Match, int] | None:
        """Return how well a header matches its best id, and that id's index."""
        if (index := self._exact.get(title)) is not None:
            return Match.EXACT, index
        for match, name in aliases(title):
            if (index := self._exact.get(name)) is not None:
                return match, index
        if (index := self._first_words.get(title)) is not None:
            return Match.WITHOUT_VERSION, index
        for match, name in aliases(title) if self._unversioned else ():
            if match > Match.WITHOUT_VERSION and (index := self._unversioned.get(name)) is not None:
                return Match.WITHOUT_VERSION, index
        return None

    def _by_shorter_form(self, shorten: Callable[[str], str]) -> dict[str, int]:
        """Index the ids by a shorter form, where that still tells them apart."""
        forms = [(short, x) for name, x in self._exact.items() if (short := shorten(name)) != name]
        times = Counter(short for short, _ in forms)
        return {short: index for short, index in forms if times[short] == 1}
