"""Reading regions from BED files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from seqentropy.errors import InputError
from seqentropy.io.streams import StrPath, open_text
from seqentropy.sequence.regions import Region

_COLUMN_NAMES = {"start", "chromstart"}


def read_regions(path: StrPath) -> list[Region]:
    """Read the first three columns of a BED file."""
    regions: list[Region] = []
    with open_text(path) as text:
        for number, line in enumerate(text.stream, 1):
            name, *rest = line.split() or ["#"]
            is_header = not regions and rest and rest[0].lower() in _COLUMN_NAMES
            if name.startswith("#") or name in ("track", "browser") or is_header:
                continue
            ends = [int(end) for end in rest[:2] if end.isdecimal() and len(end) < 18]
            if len(ends) < 2 or ends[0] > ends[1]:
                raise InputError(
                    f"expected a name, a start and an end at or "
                    f"after it, but found {line.strip()[:60]!r}.",
                    file=text.source,
                    line=number,
                )
            regions.append(Region(name, *ends))
    return regions


def regions_from(typed: Iterable[str]) -> Iterator[str | Region]:
    """Pass on regions as typed, with each BED file replaced by its own."""
    for text in typed:
        is_file = len(text) < 255 and Path(text).exists() and not Path(text).is_dir()
        yield from read_regions(text) if is_file else [text]
