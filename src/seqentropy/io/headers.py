"""Finding a table's header among the titles, notes and units that people put around it."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from seqentropy.io.cells import Row
from seqentropy.numerals import is_number

_UNIT = r"(?:[kmµμunc]?(?:s|m|g|l|L|V|Hz|M|mol)|min|h|m?sec|seconds|years|bpm|°C|mmHg|%|-)"
_UNITS = re.compile(rf"[\[(].*[\])]|{_UNIT}(?:/{_UNIT})?|")
_FAILED_NUMBER = re.compile(
    r"[-+]?\d[^a-z]*\w?[\d.]*|.* \d+[.,]\d+|[-+]?inf(inity)?|n/a|null|none|error|#.+", re.IGNORECASE
)


class Layout(NamedTuple):
    names: list[str] | None
    first_line: int
    """No data comes before this line."""
    width: int


def find_layout(sample: list[Row], missing: Collection[str]) -> Layout:
    """Lay out a table from its first rows, which are stripped and not empty."""
    rows = [row for row in sample if not _is_comment(row[1])] or sample
    body = _Body([cells for _, cells in rows[len(rows) // 2 :]], missing)
    header = _worded_header(rows, body)
    if header is None:
        start = next((i for i in range(len(rows)) if not _is_title(rows, i, body)), 0)
        above = [cells for line, cells in sample if line < rows[start][0]][-1:]
        if above and _is_commented_header(above[0], rows[start][1], body):
            names = [x for x in [above[0][0].lstrip("# "), *above[0][1:]] if x]
            return Layout(names, rows[start][0], body.width)
        if body.could_hold(rows[start][1], alone=len(rows) - start == 1):
            return Layout(None, rows[start][0], body.width)
        header = start
    line, names = rows[header]
    if (
        header + 1 < len(rows)
        and body.is_wordy(rows[header + 1][1])
        and _are_units(rows[header + 1][1])
    ):
        line = rows[header + 1][0]
    if len(names) == body.width - 1:  # R leaves out the name above its row names
        names = ["", *names]
    return Layout(names, line + 1, max(body.width, _reach(names)))


class _Body:
    """What the rows well below any header look like."""

    def __init__(self, rows: list[list[str]], missing: Collection[str]) -> None:
        [(usual, _)] = Counter(map(len, reversed(rows))).most_common(1)
        rows = [cells for cells in rows if len(cells) == usual]
        self.width = max(map(_reach, rows))
        self._missing = {"", *missing}
        self._values = [set(cells) - self._missing for cells in zip(*rows, strict=True)]
        self._shapes = [set(map(_shape, values)) for values in self._values]
        known = ([x for x in cells if x not in self._missing] for cells in zip(*rows, strict=True))
        self.numeric = [i for i, x in enumerate(known) if 2 * sum(map(is_number, x)) > len(x)]

    def _in_numeric(self, cells: list[str]) -> list[str]:
        return [cells[i] for i in self.numeric if i < len(cells) and cells[i] not in self._missing]

    def is_wordy(self, cells: list[str]) -> bool:
        """Say whether a row has words wherever the body has numbers."""
        words = self._in_numeric(cells)
        return bool(words) and not any(is_number(x) or _FAILED_NUMBER.fullmatch(x) for x in words)

    def has_numbers(self, cells: list[str]) -> bool:
        return len(cells) >= self.width and any(map(is_number, self._in_numeric(cells)))

    def could_hold(self, cells: list[str], *, alone: bool = False) -> bool:
        """Say whether a row is like the others in every cell, and so is no header."""
        filled = [(i, cell) for i, cell in enumerate(cells) if cell not in self._missing]
        if all(is_number(cell) for _, cell in filled):
            return True
        if any(re.fullmatch(r"-?\d+[.,]\d+", cell) for cell in self._in_numeric(cells)):
            return all(map(is_number, self._in_numeric(cells)))
        if alone or len(cells) > len(self._values):
            return False
        by_shape = [_shape(cell) != cell and _shape(cell) in self._shapes[i] for i, cell in filled]
        fits = (
            is_number(cell) if i in self.numeric else shaped or cell in self._values[i]
            for (i, cell), shaped in zip(filled, by_shape, strict=True)
        )
        return all(fits) and (self.has_numbers(cells) or (any(by_shape) and len(filled) > 1))


def _worded_header(rows: list[Row], body: _Body) -> int | None:
    """Return the last row of words above the numbers, not counting one of units."""
    header, numbers_began = None, False
    for index, (line, cells) in enumerate(rows):
        if body.has_numbers(cells) and body.could_hold(cells):
            break
        follows_blank = index > 0 and rows[index - 1][0] < line - 1
        is_full = _reach(cells) >= body.width - 1 and not (
            body.width > 1 and _reach(cells) == 1 and follows_blank
        )
        is_units = header == index - 1 and not follows_blank and _are_units(cells)
        if (
            body.is_wordy(cells)
            and is_full
            and not is_units
            and (follows_blank or not numbers_began)
        ):
            header = index
        numbers_began |= body.has_numbers(cells)
    return header


def _is_title(rows: list[Row], index: int, body: _Body) -> bool:
    line, cells = rows[index]
    filled = sum(map(bool, cells))
    if index + 1 == len(rows) or all(map(is_number, filter(None, cells))):
        return False
    stands_apart = rows[index + 1][0] > line + 1
    if body.width == 1:
        return (
            stands_apart and index + 2 < len(rows) and rows[index + 2][0] == rows[index + 1][0] + 1
        )
    is_short = _reach(cells) < body.width
    return is_short and (filled == 1 or stands_apart or 2 * filled <= body.width or filled == 2)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not cells[0].startswith("#N/A")


def _is_commented_header(comment: list[str], below: list[str], body: _Body) -> bool:
    """NumPy, QIIME and others put a mark before the header itself."""
    names = [x for x in [comment[0].lstrip("# "), *comment[1:]] if x]
    if not _is_comment(comment) or len(names) != body.width:
        return False
    return body.could_hold(below) or (body.width > 1 and comment[0][1:2].isalnum())


def _are_units(cells: list[str]) -> bool:
    return all(map(_UNITS.fullmatch, cells))


def _reach(cells: list[str]) -> int:
    return max((index for index, cell in enumerate(cells, 1) if cell), default=0)


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "\0", cell)
