"""How much a row of a table is like the rows of data below it."""

import enum
import re
from collections import Counter
from collections.abc import Collection, Sequence

from seqentropy._support.numerals import is_number

_FAILED_NUMBER = re.compile(
    r"[-+<>~ ]*\d.*|.* \d+[.,]\d+|[-+]?inf(inity)?|n/a|null|none|error|#.+", re.IGNORECASE
)


class Fit(enum.Enum):
    """What one cell says about its row."""

    NOTHING = enum.auto()
    NUMBER = enum.auto()
    """A number among numbers of its size."""
    ODD_NUMBER = enum.auto()
    """A number of another kind, as a year above measurements is, or a slip such as 8l2."""
    WORD = enum.auto()
    """A word among numbers or times."""
    PATTERN = enum.auto()
    """Text like the rest but for its digits, as times and numbered ids are."""
    REPEAT = enum.auto()
    STRANGER = enum.auto()
    """Text that is new in a column whose values repeat or follow one pattern."""


class ColumnKind:
    def __init__(
        self, lower: Sequence[str], every: Sequence[str], missing: Collection[str]
    ) -> None:
        """`lower` are cells well below any header, and `every` includes the rows in question."""
        self._missing, self._occurrences = missing, Counter(every)
        known = [cell for cell in lower if cell not in missing]
        sizes = [_digits(cell) for cell in known if is_number(cell)]
        self.is_numeric = 2 * len(sizes) > len(known)
        self._sizes = range(min(sizes, default=0) - 1, max(sizes, default=0) + 2)
        self._has_fractions = all(re.search("[.,]", cell) for cell in known)
        self._patterns = {_pattern(cell) for cell in known} - set(known)
        self.repeats = bool(known) and all(self._occurrences[cell] > 1 for cell in known)
        self.has_pattern = len(self._patterns) == 1 and all(re.search(r"\d", x) for x in known)

    @property
    def _is_times(self) -> bool:
        return self.has_pattern and not re.search("[A-SU-Ya-z]", "".join(self._patterns))

    def fit(self, cell: str) -> Fit:
        if cell in self._missing:
            return Fit.NOTHING
        if self.is_numeric and is_number(cell):
            is_usual = _digits(cell) in self._sizes and not (
                self._has_fractions and cell.isdecimal()
            )
            return Fit.NUMBER if is_usual else Fit.ODD_NUMBER
        if self.is_numeric:
            return Fit.ODD_NUMBER if _FAILED_NUMBER.fullmatch(cell) else Fit.WORD
        if _pattern(cell) in self._patterns:
            return Fit.PATTERN
        if self._is_times and not re.search(r"\d", cell):
            return Fit.WORD
        if self._occurrences[cell] > 1:
            return Fit.REPEAT
        return Fit.STRANGER if self.repeats or self.has_pattern else Fit.NOTHING


class Body:
    """What the data looks like, going by the lower half of a table's first rows."""

    def __init__(self, rows: Sequence[list[str]], missing: Collection[str]) -> None:
        lower = rows[max(len(rows) // 2, 2) :] or rows[-1:]
        [(self.cells, _)] = Counter(map(len, reversed(lower))).most_common(1)
        lower = [cells for cells in lower if len(cells) == self.cells]
        self.width = max(map(reach, lower))
        """The cells of a row without those that are always empty at its end."""
        every = zip(*(cells for cells in rows if len(cells) >= self.width), strict=False)
        columns = zip(zip(*lower, strict=True), every, strict=False)
        self.columns = [ColumnKind(own, whole, {"", *missing}) for own, whole in columns]
        self.has_numbers = any(column.is_numeric for column in self.columns)

    def fits(self, cells: list[str]) -> list[Fit]:
        return [column.fit(cell) for column, cell in zip(self.columns, cells, strict=False)]

    def is_data(self, cells: list[str]) -> bool:
        """Say whether a row with nothing above it is data all the same."""
        fits = set(self.fits(cells))
        if len(cells) < self.width or Fit.WORD in fits or _is_numbered_header(cells):
            return False
        if fits & {Fit.NUMBER, Fit.PATTERN}:
            return True
        if self.has_numbers:
            pairs = zip(self.columns, cells, strict=False)
            return Fit.REPEAT in fits or not any(x and not kind.is_numeric for kind, x in pairs)
        return Fit.REPEAT in fits and Fit.STRANGER not in fits

    def is_all_names(self, cells: list[str]) -> bool:
        """Say whether nothing in a row is like the data, and something is unlike it."""
        fits = set(self.fits(cells))
        is_unlike = Fit.WORD in fits if self.has_numbers else True
        return is_unlike and fits.isdisjoint({Fit.NUMBER, Fit.PATTERN, Fit.REPEAT})


def reach(cells: list[str]) -> int:
    """Count the cells up to the last that is filled."""
    return max((index for index, cell in enumerate(cells, 1) if cell), default=0)


def _is_numbered_header(cells: list[str]) -> bool:
    """Recognise names that count up: pandas's ``,0,1`` and a spreadsheet's ``class,1,2,3``."""
    first, *names = cells
    start = 1 if first else 0
    is_long_enough = len(names) >= (3 if first else 1) and not is_number(first)
    return is_long_enough and names == [str(number) for number in range(start, start + len(names))]


def _pattern(cell: str) -> str:
    return re.sub(r"\d+", "\0", cell)


def _digits(number: str) -> int:
    """Count the digits before any mark: a rough size that needs no decimal convention."""
    return len(re.split(r"\D", number.lstrip("+-−"))[0])
