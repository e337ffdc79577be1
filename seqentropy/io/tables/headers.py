"""Finding a table's header among titles and units. The rules are those of docs/files/tables.md."""

import itertools
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from seqentropy._support.numerals import is_number
from seqentropy.errors import InputError, plural
from seqentropy.io.tables.delimited import Row, is_comment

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


class _Data:
    """What the data is like, going by the lower half of the first rows, which has no titles."""

    def __init__(self, rows: list[list[str]], missing: Collection[str]) -> None:
        lower = rows[max(len(rows) // 2, 2) :] or rows[-1:]
        [(cells, _)] = Counter(map(len, reversed(lower))).most_common(1)
        lower = [row for row in lower if len(row) == cells]
        self.width, self._rows, self._missing = max(map(filled_width, lower)), rows, {"", *missing}
        compared = itertools.islice(zip(*lower, strict=True), min(self.width, _COLUMNS_COMPARED))
        self.columns = [[cell for cell in x if cell not in self._missing] for x in compared]
        self.numeric = [2 * sum(map(_is_number_or_time, x)) > len(x) for x in self.columns]
        self._patterns = [[re.sub(r"\d+", "0", x) for x in row[:_COLUMNS_COMPARED]] for row in rows]

    def matches(self, row: int) -> list[bool | None]:
        """Say of each cell whether it is like the values below it, or `None` if nothing shows."""
        cells = self._rows[row][: len(self.columns)]
        return [self._match(cell, row, column) for column, cell in enumerate(cells)]

    def _match(self, cell: str, row: int, column: int) -> bool | None:
        if cell in self._missing:
            return None
        if self.numeric[column]:
            return _is_number_or_time(cell) or (None if _MISTYPED_NUMBER.fullmatch(cell) else False)
        below = [x[column] for x in self._patterns[row + 1 :] if len(x) > column]
        if self._patterns[row][column] in below:
            return True
        repeated = sum(count for count in Counter(below).values() if count > 1)
        return False if 2 * repeated > len(below) else None

    def has_word_above_numbers(self, row: int) -> bool:
        return False in itertools.compress(self.matches(row), self.numeric)

    def is_data(self, row: int) -> bool:
        cells, matches = self._rows[row], self.matches(row)
        if len(cells) < self.width or self.has_word_above_numbers(row) or self.has_usual_names(row):
            return False
        next_id = re.sub(r"\d{1,9}$", lambda x: f"{int(x[0]) + 1:0{len(x[0])}}", cells[0])
        counts_on = next_id != cells[0] and [next_id] in (x[:1] for x in self._rows[row + 1 :][:1])
        has_accession = any(
            values and all(re.search(r"\d{3}", x) for x in [cell, *values])
            for cell, values in zip(cells, self.columns, strict=False)
        )
        if counts_on or has_accession or True in itertools.compress(matches, self.numeric):
            return True
        if True in matches:
            columns = zip(*self._rows[row:], strict=False)
            repeats = sum(x[0] in x[1:] for x in itertools.compress(columns, matches))
            has_rare_values = matches[-1] is True and repeats >= 3 * matches.count(False)
            return False not in matches or has_rare_values
        return all(self.numeric) and sum(cell not in self._missing for cell in cells) <= 1

    def has_usual_names(self, row: int) -> bool:
        """Recognise ``id,x``, ``x,class``, ``seq1,seq2``, ``,0,1``, ``x,1,2,3`` and ``x,0,24``."""
        first, *names = self._rows[row][: self.width]
        is_pair = re.fullmatch(r"\D+1", first) and names[:1] == [f"{first[:-1]}2"]
        if is_pair or (_NAME_OF_IDS.fullmatch(first) and not any(self.numeric)):
            return True
        if names and _NAME_OF_CLASSES.fullmatch(names[-1]) and self.matches(row)[-1] is False:
            return True
        if not names or not all(map(str.isdecimal, names)) or self.matches(row)[0]:
            return False
        start = int(names[0]) if first and len(names) > 2 else 0
        is_counting = names == [str(start + step) for step in range(len(names))]
        is_unlike = all(
            not any(x.isdecimal() and abs(len(x) - len(name)) < 2 for x in values)
            for name, values in zip(names, self.columns[1:], strict=False)
        )
        return (is_counting and (len(names) > 2 or not first)) or (is_unlike and len(names) > 1)


def find_layout(sample: list[Row], missing: Collection[str]) -> Layout:
    """Lay out a table from its first rows, which are stripped and not empty."""
    rows = [row for row in sample if not is_comment(row[1])] or sample
    data = _Data([cells for _, cells in rows], missing)
    top = _top_of_table(rows, data)
    line, cells = rows[top]
    if data.is_data(top):
        comments = [own for number, own in sample if number < line and own[0].startswith("#")]
        names = _names_in_comment(comments[-1], data.width) if comments else []
        return Layout(names or [""] * len(cells), line, data.width)
    names = [cell[1:-1] if re.fullmatch("'.+'", cell) else cell for cell in cells]
    names[0] = names[0].removeprefix("#")
    if len(names) == data.width - 1 and data.numeric[-1]:  # R has no name for its row names
        names = ["", *names]
    if len(names) < data.width:
        raise InputError(
            f"the header has {plural(len(names), 'name')}, but the rows have {data.width} cells. "
            "Name every column, or set `delimiter`.",
            line=line,
        )
    last_line = rows[top + _rows_of_units(rows, top + 1, data)][0]
    return Layout(names, last_line + 1, max(data.width, filled_width(names)))


def _top_of_table(rows: list[Row], data: _Data) -> int:
    """Pass over titles and notes, to the header or else to the first row of data."""
    gaps = [False, *(below[0] > above[0] + 1 for above, below in itertools.pairwise(rows))]
    is_double_spaced = len(rows) > 2 and all(gaps[1:])
    most_in_a_title, top = max(2, data.width // 2), 0
    is_short = [
        filled_width(x) < data.width and sum(map(bool, x)) <= most_in_a_title for _, x in rows
    ]
    for row in range(1, len(rows) - 1):
        matches, above = data.matches(row), range(top, row)
        follows_gap, has_word = gaps[row] and not is_double_spaced, data.has_word_above_numbers(row)
        if data.is_data(row) and not is_short[row]:
            are_titles = data.width > 1 and all(len(rows[x][1]) == 1 for x in above)
            are_notes = all(
                not data.is_data(x) and (is_short[x] or True in data.matches(x)) for x in above
            )
            return row if any(data.numeric) and (are_titles or (follows_gap and are_notes)) else top
        is_like_data = True in matches and not data.has_usual_names(row)
        if is_like_data or is_short[row] or _rows_of_units(rows, row, data):
            continue
        title, is_all_new = ",".join(rows[row - 1][1]), set(matches) == {False}
        if (
            all(is_short[top:row])
            or (follows_gap and (has_word or is_all_new or (data.width == 1 and " " in title)))
            or (is_all_new and (all(data.numeric) or _SENTENCE.fullmatch(title)))
        ):
            top = row
    return top


def _rows_of_units(rows: list[Row], row: int, data: _Data) -> int:
    """Count the rows from here that give the columns' units, or Orange's types and roles."""

    def holds_only(pattern: re.Pattern[str], index: int) -> bool:
        is_apart = index < len(rows) - 1 and True not in data.matches(index)
        return is_apart and all(pattern.fullmatch(cell.strip("'")) for cell in rows[index][1])

    has_roles = holds_only(_ROLES, row + 1) and True not in data.matches(row)
    if has_roles and "class" in rows[row + 1][1] and "" in rows[row + 1][1]:
        return 2
    if holds_only(_TYPES, row) and data.width > 1:
        is_spelled_out = max(map(len, rows[row][1])) > 1
        if is_spelled_out or set(rows[row][1]) == {"d"} or data.has_word_above_numbers(row):
            return 1 + has_roles
    return int(holds_only(_UNITS, row) and data.has_word_above_numbers(row))


def _names_in_comment(cells: list[str], width: int) -> list[str]:
    """Return the names of a header that is written as a comment, as NumPy's is."""
    names = cells[1:] if cells[0] == "#" and len(cells) > width else cells
    return [names[0].lstrip("# ") or "#", *names[1:]] if filled_width(names) == width else []


def filled_width(cells: list[str]) -> int:
    """Count the cells up to the last that is not empty."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1]), 0)


def _is_number_or_time(cell: str) -> bool:
    return is_number(cell) or bool(_DATE_OR_TIME.fullmatch(cell))
