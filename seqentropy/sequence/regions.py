"""The regions that a user asks for, and where they lie in the records."""

import itertools
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from seqentropy._support.arrays import Bools, Ints, Texts, is_missing, text_array
from seqentropy.errors import InputError, OptionError, quoted_list, require_whole, warn
from seqentropy.results import Result

_TO_THE_END = 2**61
_RANGE = r"(?=-?\d)(\d[\d,]*)?(?:-(\d[\d,]*)?)?"
_IN_BRACES = re.compile(rf"\{{(.+)\}}(?::{_RANGE})?")
_WITH_RANGE = re.compile(rf"(.+):{_RANGE}")
_FILE_NAME = re.compile(r"\.(bed|vcf)(\.gz)?$", re.IGNORECASE)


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


def named_region(id: str, start: int, end: int, name: object) -> Region:
    region = Region(id, start, end)
    region.name = None if is_missing(name) or name in (".", "") else str(name)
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
        self._readings = list(map(_readings_of, _listed(given)))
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
            if _FILE_NAME.search(name := next(iter(names))):
                raise InputError(
                    "a region cannot be a file's name: pass it to read_regions first."
                    if os.path.isfile(name)  # noqa: PTH113
                    else "there is no such file of regions, and no record of that name.",
                    file=name,
                )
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


def _listed(given: Any) -> Iterable[Any]:
    """Take one region, several, or a table with a row for each."""
    if hasattr(given, "columns"):
        names = {str(x).lower(): x for x in given.columns if x in given}
        chrom = next((x for x in ("chrom", "chromosome", "chr", "id") if x in names), "")
        if not {chrom, "start", "end"} <= names.keys():
            raise OptionError("A table for `region` needs the columns chrom, start and end.")
        columns = (given[names[x]] for x in (chrom, "start", "end", "name") if x in names)
        return zip(*columns, strict=True)
    if isinstance(given, tuple | list) and len(given) > 1 and isinstance(given[1], Number):
        return [given]
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else given


def _readings_of(given: Any) -> tuple[Region, ...]:
    """Return a region and, where its text could be an id, as HLA-A*01:01 is, that record too."""
    if isinstance(given, str):
        if in_braces := _IN_BRACES.fullmatch(text := given.strip()):
            return (_as_samtools(in_braces),)
        typed = _WITH_RANGE.fullmatch(text)
        return (_as_samtools(typed), Region(text)) if typed else (Region(text),)
    if not (isinstance(given, tuple | list | np.ndarray) and 1 <= len(given) <= 4):
        raise OptionError(
            f"A `region` is a text, or an id with a start and an end, not {given!r}. "
            "Read a file of them with read_regions."
        )
    chrom, start, end = given if type(given) is Region else Region(*given[:3])
    if not (type(start) is type(end) is int and 0 <= start <= end):
        start = require_whole("start", start, 0, _TO_THE_END)
        end = require_whole("end", end, start, _TO_THE_END)
    elif type(given) is Region and type(chrom) is str:
        return (given,)
    name = given[3] if len(given) == 4 else getattr(given, "name", None)
    return (named_region(str(chrom), start, end, name),)


def _as_samtools(typed: re.Match[str]) -> Region:
    """FIRST and LAST count from 1, with the end included. Either may be left out."""
    first = int((typed[2] or "1").replace(",", ""))
    last = int(typed[3].replace(",", "")) if typed[3] else _TO_THE_END
    if not 1 <= first <= last <= _TO_THE_END:
        raise OptionError(
            f"Region '{typed[0]}' must count from 1 and end at or after its start, like "
            f"chr1:1-500. If all of it is a record's id, write '{{{typed[0]}}}'."
        )
    return Region(typed[1], first - 1, last)


def _is_past_the_end(region: Region, length: int) -> bool:
    return region.start > length or 0 < length == region.start < region.end


def _label(region: Region, bounds: tuple[int, int]) -> str:
    """Name a region as it was cut or, if nothing is left of it, as it was asked for."""
    start, end = bounds if bounds[0] < bounds[1] else region[1:]
    return f"{region.id}:{start + 1}-{end if end < _TO_THE_END else ''}"
