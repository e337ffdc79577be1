"""Lists of scales, as they are typed."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from seqentropy.errors import OptionError, require_whole

MAX_SCALE = 10_000

Scales = str | int | Iterable[int]


def parse_scales(scales: Scales) -> tuple[int, ...]:
    """Return the scales in order, each once.

    >>> parse_scales("1-3, 10")
    (1, 2, 3, 10)
    """
    given = _expand_ranges(scales) if isinstance(scales, str) else scales
    listed = given if isinstance(given, Iterable) else [given]
    found = {require_whole("scales", scale, 1, MAX_SCALE) for scale in listed}
    if not found:
        raise OptionError(f"`scales` must be like 1-20 or 1,2,5, not {scales!r}.")
    return tuple(sorted(found))


def _expand_ranges(typed: str) -> Iterable[int]:
    parts = typed.replace(" ", "").split(",")
    if all(re.fullmatch(r"\d+(-\d+)?", part) for part in parts):
        for part in parts:
            ends = [int(end) for end in part.split("-")]
            yield from range(min(ends), max(ends) + 1)


def format_scales(scales: Sequence[int]) -> str:
    """Write ascending scales as they are typed.

    >>> format_scales([3, 5, 6, 7])
    'scales 3, 5-7'
    """
    runs = np.split(scales, np.flatnonzero(np.diff(scales) > 1) + 1)
    typed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"scales {typed}" if len(scales) > 1 else f"scale {typed}"
