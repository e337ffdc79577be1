"""The regions that a user asks for, and where they lie in the records."""

import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from seqentropy._support.arrays import Bools, Ints, Texts, text_array
from seqentropy.errors import InputError, OptionError, quoted_list, require_whole, warn
from seqentropy.results import Result

_TO_THE_END = 2**61
_RANGE = r"(?=-?\d)(\d[\d,]*)?(?:-(\d[\d,]*)?)?"
_IN_BRACES = re.compile(rf"\{{(.+)\}}(?::{_RANGE})?")
_WITH_RANGE = re.compile(rf"(.+):{_RANGE}")


class _Interval(NamedTuple):
    id: str
    start: int = 0
    end: int = _TO_THE_END


class Region(_Interval):
    """A stretch of a record: the tuple of its `id`, `start` and `end`, which are as in BED.

    Attributes
    ----------
    name
        BED's fourth field or a variant's ID, or `None`.
    """

    name: str | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a region as samtools does.

        Parameters
        ----------
        text
            ID, ID:FIRST, ID:FIRST-, ID:-LAST or ID:FIRST-LAST, counting from 1 with the end
            included. Braces set off an id that has a colon: {HLA-A*01:01}:5-8.

        Returns
        -------
        Region

        Examples
        --------
        >>> Region.parse("chr1:1,001-2,000")
        Region(id='chr1', start=1000, end=2000)
        """
        text = text.strip()
        if not (typed := _IN_BRACES.fullmatch(text) or _WITH_RANGE.fullmatch(text)):
            return cls(text)
        first = int((typed[2] or "1").replace(",", ""))
        last = int(typed[3].replace(",", "")) if typed[3] else _TO_THE_END
        if not 1 <= first <= last <= _TO_THE_END:
            raise OptionError(
                f"Region '{text}' must count from 1 and end at or after its start, like "
                f"chr1:1-500. If all of it is a record's id, write '{{{text}}}'."
            )
        return cls(typed[1], first - 1, last)

    def named(self, name: str | None) -> Self:
        """Return the same region with a name.

        Parameters
        ----------
        name
            What the `name` and `region` columns will call it.

        Returns
        -------
        Region

        Examples
        --------
        >>> Region("chr1", 0, 500).named("promoter").name
        'promoter'
        """
        region = type(self)(*self)
        region.name = name
        return region


RegionsLike = str | tuple[Any, ...] | Iterable[str | tuple[Any, ...] | list[Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Locations(Result):
    """Where regions lie once they have their flanks and are cut at their records' ends."""

    columns = ("chrom", "start", "end", "name")

    chrom: Texts
    start: Ints
    end: Ints
    name: Texts
    label: Texts
    """ID:FIRST-LAST."""
    chrom_length: Ints
    first_on_chrom: Bools
    in_order: bool
    """Whether each record's regions come together, and by their starts."""


class Regions:
    """Regions in the order given."""

    def __init__(self, given: RegionsLike, flank: int) -> None:
        self.flank = require_whole("flank", flank, 0, _TO_THE_END)
        is_one = isinstance(given, str) or (
            isinstance(given, tuple) and len(given) > 1 and not isinstance(given[1], str | tuple)
        )
        self._readings = list(map(_readings_of, [given] if is_one else given))
        self.by_id: dict[str, list[Region]] = defaultdict(list)
        for region in itertools.chain.from_iterable(self._readings):
            self.by_id[region.id].append(region)

    def bounds(self, region: Region, length: int) -> tuple[int, int]:
        """Add the flanks, and cut at the record's ends. A region past the end is empty."""
        if _is_past_the_end(region, length):
            return length, length
        return max(region.start - self.flank, 0), min(region.end + self.flank, length)

    def locate(self, lengths: Mapping[str, int], source: str) -> Locations:
        """Find the regions that lie on some records, given their lengths by id."""
        found: list[Region] = []
        for readings in self._readings:
            if len(present := [x for x in readings if x.id in lengths]) > 1:
                part, whole = (region.id for region in present)
                problem = (
                    f"region '{whole}' could be the record of that name or a part of '{part}'. "
                    f"Write '{{{whole}}}' or '{{{part}}}{whole[len(part) :]}'."
                )
                raise InputError(problem, file=source)
            found += present
        bounds = [self.bounds(region, lengths[region.id]) for region in found]
        labels = list(map(_label, found, bounds))
        beyond = (_is_past_the_end(region, lengths[region.id]) for region in found)
        if empty := list(itertools.compress(labels, beyond)):
            warn(f"{quoted_list(empty)} is past its record's end, and empty.", file=source)
        chrom = text_array(region.id for region in found)
        start, end = np.array(bounds, np.int64).reshape(-1, 2).T.copy()
        first = first_occurrences(chrom)
        in_order = (first[1:] | (chrom[1:] == chrom[:-1]) & (start[1:] >= start[:-1])).all()
        names = text_array(region.name for region in found)
        chrom_length = np.array([lengths[name] for name in chrom], np.int64)
        return Locations(
            chrom, start, end, names, text_array(labels), chrom_length, first, bool(in_order)
        )

    def require_found(self, ids: Collection[str], source: str) -> None:
        """Refuse regions that lie on none of these records."""
        absent = (x[0].id for x in self._readings if not any(region.id in ids for region in x))
        if names := dict.fromkeys(absent):
            problem = (
                f"no record is named {quoted_list(names)}. A region is ID or ID:FIRST-LAST, where "
                "ID is the first word of a header, or it comes from a BED or VCF file."
            )
            raise InputError(problem, file=source)


def as_regions(given: RegionsLike | None, flank: int) -> Regions | None:
    if given is None and flank:
        raise OptionError("`flank` widens regions, so it needs `region`.")
    return None if given is None else Regions(given, flank)


def first_occurrences(names: Texts) -> Bools:
    """Say of each name whether it has not come before.

    >>> first_occurrences(text_array("abac"))
    array([ True,  True, False,  True])
    """
    first = np.zeros(len(names), bool)
    first[list(dict(zip(names[::-1], reversed(range(len(names))), strict=True)).values())] = True
    return first


def _readings_of(given: Any) -> tuple[Region, ...]:
    """Return a region and, where its text could be an id, as HLA-A*01:01 is, that record too."""
    if isinstance(given, str):
        region, text = Region.parse(given), given.strip()
        is_plain = text == region.id or _IN_BRACES.fullmatch(text)
        return (region,) if is_plain else (region, Region(text))
    if not (isinstance(given, tuple | list) and 1 <= len(given) <= 4):
        raise OptionError(f"A `region` is a text, or an id with a start and an end, not {given!r}.")
    region = Region(str(given[0]), *given[1:3])
    if not (type(region.start) is type(region.end) is int and 0 <= region.start <= region.end):
        start = require_whole("start", region.start, 0, _TO_THE_END)
        region = Region(region.id, start, require_whole("end", region.end, start, _TO_THE_END))
    region.name = str(given[3]) if len(given) == 4 else getattr(given, "name", None)
    return (region,)


def _is_past_the_end(region: Region, length: int) -> bool:
    return region.start > length or 0 < length == region.start < region.end


def _label(region: Region, bounds: tuple[int, int]) -> str:
    """Name a region as it was cut or, if nothing is left of it, as it was asked for."""
    start, end = bounds if bounds[0] < bounds[1] else region[1:]
    return f"{region.id}:{start + 1}-{end if end < _TO_THE_END else ''}"
