"""Finding a table's header among titles and units. Each rule is in docs/files/tables.md."""

import functools
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from seqentropy._support.numerals import is_number
from seqentropy.errors import InputError, plural, warn
from seqentropy.io.tables.delimited import SAMPLE_ROWS, Row, is_comment
from seqentropy.table.cells import Dialect

_COLUMNS_COMPARED = 50
_NAME_OF_IDS = re.compile(
    r"(?i)(.+[ _.]|seq)?(id|name)|sample|strain|isolate|accession|gene|patient|taxon|species"
)
_NAME_OF_CLASSES = re.compile("(?i)class|label|target|group|outcome")
_SENTENCE = re.compile(r"[A-Z]\w* [^,]*(,[a-z]\w* [^,]*)+")
_DATE_OR_TIME = re.compile(r"\d+[-:/.]\d+[-:/.\d T]*Z?")
_MISTYPED_NUMBER = re.compile(r"(?i)[-+<>~ ]*\d.*|.* \d+[.,]\d+|-?inf\w*|n/a|null|none|#[A-Z/0]+\W")
_UNIT = r"(?:[kmµμunc]?(?:s|m|g|l|L|V|Hz|M|mol)|min|h|m?sec|seconds|years|bpm|°C|mmHg|%|-)"
_UNITS = re.compile(rf"[\[(].*[\])]|{_UNIT}(?:/{_UNIT})?|hh?:mm[:.ms]*|")
_TYPES = re.compile(r"#q2:types|categorical|numeric|discrete|continuous|string|time|[dcst]|")
_ROLES = re.compile(r"class|meta|ignore|weight|[cmiw]|\w+=\S+|")


class Layout(NamedTuple):
    names: list[str]
    """Empty where a column has none."""
    first_line: int
    """No data comes before this line."""
    width: int
    """The number of columns, without empty ones at the end."""


def find_layout(sample: list[Row], dialect: Dialect, source: str) -> Layout:
    """Lay out a table from its first rows, which are stripped and not empty."""
    first, *below = _skip_titles(_compared_rows(sample, dialect.missing_marks))
    width = first.data.width
    has_header = not _is_data(first) if dialect.header is None else dialect.header
    if not has_header:
        names = _names_in_comment([cells for line, cells in sample if line < first.line], width)
        return Layout(names or [""] * len(first.cells), first.line, width)
    names, units = _names_in_header(first), below[: _rows_of_units(below)]
    if dialect.header is None and below and not units and _could_be_data(first):
        warn(
            f"{', '.join(first.cells)[:60]!r} is taken as the header, but could be data. "
            "Say which with `header=True` or `header=False`.",
            file=source,
            line=first.line,
        )
    last = units[-1] if units else first
    return Layout(names, last.line + 1, max(width, filled_width(names)))


def filled_width(cells: list[str]) -> int:
    """Count the cells up to the last that is not empty."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1]), 0)


# Comparing a row with the data


class _Data:
    """What the data is like, going by the lower half of the first rows, which has no titles."""

    def __init__(self, rows: list[list[str]], missing: Collection[str]) -> None:
        lower = rows[max(len(rows) // 2, 2) :] or rows[-1:]
        [(usual_length, _)] = Counter(map(len, reversed(lower))).most_common(1)
        lower = [row for row in lower if len(row) == usual_length]
        self.missing, self.width = missing, max(map(filled_width, lower))
        self.columns = [
            [row[column] for row in lower if row[column] not in missing]
            for column in range(min(self.width, _COLUMNS_COMPARED))
        ]
        self.numeric = {
            column
            for column, cells in enumerate(self.columns)
            if 2 * sum(map(_is_number_or_time, cells)) > len(cells)
        }
        self.is_all_numeric = len(self.numeric) == len(self.columns)


@dataclass
class _ComparedRow:
    line: int
    cells: list[str]
    follows_empty_row: bool
    below: list[list[str]]
    data: _Data

    @functools.cached_property
    def is_like(self) -> list[bool | None]:
        """Say of each cell whether it is like the values below it, or `None` if nothing shows."""
        return [self._compare(i, x) for i, x in enumerate(self.cells[: len(self.data.columns)])]

    def _compare(self, column: int, cell: str) -> bool | None:
        if cell in self.data.missing:
            return None
        if column in self.data.numeric:
            return _is_number_or_time(cell) or (None if _MISTYPED_NUMBER.fullmatch(cell) else False)
        counts = Counter(map(_without_digits, self.values_below(column)))
        if _without_digits(cell) in counts:
            return True
        repeated = sum(count for count in counts.values() if count > 1)
        return False if 2 * repeated > counts.total() else None

    def values_below(self, column: int) -> list[str]:
        return [cells[column] for cells in self.below if len(cells) > column]

    def columns_where(self, *, is_like: bool) -> set[int]:
        return {column for column, found in enumerate(self.is_like) if found is is_like}

    @property
    def resembles_data(self) -> bool:
        return True in self.is_like

    @property
    def has_word_above_numbers(self) -> bool:
        return bool(self.columns_where(is_like=False) & self.data.numeric)

    @property
    def is_short(self) -> bool:
        width = self.data.width
        return filled_width(self.cells) < width and sum(map(bool, self.cells)) <= max(2, width // 2)


def _compared_rows(sample: list[Row], missing: Collection[str]) -> list[_ComparedRow]:
    uncommented = [row for row in sample if not is_comment(row[1])] or sample[:SAMPLE_ROWS]
    lines, rows = [line for line, _ in uncommented], [cells for _, cells in uncommented]
    gaps = [index > 0 and line > lines[index - 1] + 1 for index, line in enumerate(lines)]
    is_double_spaced, data = all(gaps[1:]), _Data(rows, missing)
    return [
        _ComparedRow(line, rows[i], gaps[i] and not is_double_spaced, rows[i + 1 :], data)
        for i, line in enumerate(lines)
    ]


def _is_number_or_time(cell: str) -> bool:
    return is_number(cell) or bool(_DATE_OR_TIME.fullmatch(cell))


def _without_digits(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


# Header or data


def _is_data(row: _ComparedRow) -> bool:
    if len(row.cells) < row.data.width or row.has_word_above_numbers or _has_usual_names(row):
        return False
    return (
        _has_number_above_numbers(row)
        or _id_counts_on(row)
        or _has_accession(row)
        or _values_recur(row)
        or _is_one_mistyped_number(row)
    )


def _has_number_above_numbers(row: _ComparedRow) -> bool:
    return bool(row.columns_where(is_like=True) & row.data.numeric)


def _id_counts_on(row: _ComparedRow) -> bool:
    """``s09`` stands above ``s10``."""
    next_id = re.sub(r"\d{1,9}$", lambda x: str(int(x[0]) + 1).zfill(len(x[0])), row.cells[0])
    return next_id != row.cells[0] and row.values_below(0)[:1] == [next_id]


def _has_accession(row: _ComparedRow) -> bool:
    return any(
        values and all(re.search(r"\d{3}", value) for value in [cell, *values])
        for cell, values in zip(row.cells, row.data.columns, strict=False)
    )


def _values_recur(row: _ComparedRow) -> bool:
    """All values occur again apart from their digits, or three in four do, and the last."""
    like, unlike = row.columns_where(is_like=True), row.columns_where(is_like=False)
    if not unlike:
        return bool(like)
    exact = [column for column in like if row.cells[column] in row.values_below(column)]
    return row.is_like[-1] is True and len(exact) >= 3 * len(unlike)


def _is_one_mistyped_number(row: _ComparedRow) -> bool:
    """As data, ``84l`` above numbers is refused with its line. As a name it would be lost."""
    return row.data.is_all_numeric and sum(x not in row.data.missing for x in row.cells) <= 1


def _has_usual_names(row: _ComparedRow) -> bool:
    """Recognise ``seq1,seq2``, ``id,x``, ``x,class``, and names that are numbers."""
    first, *others = row.cells[: row.data.width]
    if re.fullmatch(r"\D+1", first) and others[:1] == [f"{first[:-1]}2"]:
        return True
    if _NAME_OF_IDS.fullmatch(first) and not row.data.numeric:
        return True
    if others and _NAME_OF_CLASSES.fullmatch(others[-1]) and row.is_like[-1] is False:
        return True
    are_whole_numbers = bool(others) and all(map(str.isdecimal, others)) and not row.is_like[0]
    return are_whole_numbers and (_names_count_up(first, others) or _differ_in_size(others, row))


def _names_count_up(first: str, others: list[str]) -> bool:
    """``gene,1,2,3``, or ``,0,1`` as pandas writes."""
    start = int(others[0]) if first else 0
    is_counting = others == [str(start + step) for step in range(len(others))]
    return is_counting and (len(others) > 2 or not first)


def _differ_in_size(names: list[str], row: _ComparedRow) -> bool:
    """``gene,0,24`` stands above fractions, or ``gene,2019,2020`` above small counts."""
    return len(names) > 1 and not any(
        value.isdecimal() and abs(len(value) - len(name)) < 2
        for name, values in zip(names, row.data.columns[1:], strict=False)
        for value in values
    )


def _could_be_data(header: _ComparedRow) -> bool:
    """In a table of words, a name recurs below, or none stands out from its column."""
    if header.data.numeric or _has_usual_names(header) or header.cells[0].startswith("#"):
        return False
    has_word_above_letters = any(
        len(name) > 1 and set(map(len, values)) == {1}
        for name, values in zip(header.cells, header.data.columns, strict=False)
    )
    return header.resembles_data or not (False in header.is_like or has_word_above_letters)


def _names_in_header(header: _ComparedRow) -> list[str]:
    data = header.data
    names = [cell[1:-1] if re.fullmatch("'.+'", cell) else cell for cell in header.cells]
    names[0] = names[0].removeprefix("#")
    if len(names) == data.width - 1 and len(data.columns) - 1 in data.numeric:
        return ["", *names]  # R has no name for its row names
    if len(names) < data.width:
        raise InputError(
            f"the header has {plural(len(names), 'name')}, but the rows have {data.width} cells. "
            "Name every column, or set `delimiter`.",
            line=header.line,
        )
    return names


def _names_in_comment(above: list[list[str]], width: int) -> list[str]:
    """Return the names of a header that is written as a comment, as NumPy's is."""
    if not (comments := [cells for cells in above if cells[0].startswith("#")]):
        return []
    cells = comments[-1]
    names = cells[1:] if cells[0] == "#" and len(cells) > width else cells
    return [names[0].lstrip("# ") or "#", *names[1:]] if filled_width(names) == width else []


# Titles above the header, and units below it


def _skip_titles(rows: list[_ComparedRow]) -> list[_ComparedRow]:
    """Return the rows from the header on, or else from the first row of data."""
    top = 0
    for index in range(1, len(rows) - 1):
        row, above = rows[index], rows[top:index]
        if row.is_short:
            continue
        if _is_data(row):
            return rows[index:] if _are_titles_above_data(above, row) else rows[top:]
        could_be_header = not row.resembles_data or _has_usual_names(row)
        if could_be_header and not _rows_of_units(rows[index:]) and _are_titles(above, row):
            top = index
    return rows[top:]


def _are_titles(above: list[_ComparedRow], header: _ComparedRow) -> bool:
    """Titles are short, or an empty row follows them, or the header is plainly one."""
    data, title = header.data, ",".join(above[-1].cells)
    is_unlike_data = set(header.is_like) == {False}
    if all(row.is_short for row in above):
        return True
    if header.follows_empty_row:
        return header.has_word_above_numbers or is_unlike_data or (data.width == 1 and " " in title)
    return is_unlike_data and (data.is_all_numeric or bool(_SENTENCE.fullmatch(title)))


def _are_titles_above_data(above: list[_ComparedRow], first: _ComparedRow) -> bool:
    """Numbers with no header may follow titles of one cell, or notes and an empty row."""
    are_titles = first.data.width > 1 and all(len(row.cells) == 1 for row in above)
    are_notes = all(not _is_data(row) and (row.is_short or row.resembles_data) for row in above)
    return bool(first.data.numeric) and (are_titles or (are_notes and first.follows_empty_row))


def _rows_of_units(rows: list[_ComparedRow]) -> int:
    """Count the first rows that give the columns' units, or Orange's types and roles."""
    if len(rows) < 2 or rows[0].resembles_data:
        return 0
    first, second = rows[:2]
    has_roles = len(rows) > 2 and _holds_only(_ROLES, second) and not second.resembles_data
    if has_roles and "class" in second.cells and "" in second.cells:
        return 2
    if _holds_only(_TYPES, first) and first.data.width > 1:
        is_spelled_out = max(map(len, first.cells)) > 1
        if is_spelled_out or set(first.cells) == {"d"} or first.has_word_above_numbers:
            return 2 if has_roles else 1
    return 1 if _holds_only(_UNITS, first) and first.has_word_above_numbers else 0


def _holds_only(pattern: re.Pattern[str], row: _ComparedRow) -> bool:
    return all(pattern.fullmatch(cell.strip("'")) for cell in row.cells)
