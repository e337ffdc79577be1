"""From delimited text to numbered rows of cells."""

import csv
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from seqentropy._support.numerals import is_number
from seqentropy.errors import InputError, OptionError
from seqentropy.table.cells import MISSING_MARKS, Dialect

Row = tuple[int, list[str]]
"""A line's number and its cells."""
Line = TypeVar("Line")

SAMPLE_ROWS = 200
_NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_NO_DELIMITER = "\x1f"
_END = "\x1e"
"""Follows the last line. The csv module would close an open quotation there in silence."""


def is_comment(cells: list[str], width: int = 2) -> bool:
    """A full row that begins with a name or value such as ``#SampleID`` or ``#1`` is none."""
    return cells[0][:1] == "#" and (cells[0][1:2] in ("", " ", "#") or len(cells) < width)


def take_sample(lines: Iterator[Line], is_skipped: Callable[[Line], bool]) -> list[Line]:
    """Take the first lines. Skipped ones come along uncounted, since comments can fill pages."""
    sample, counted = [], 0
    for line in lines:
        sample.append(line)
        counted += not is_skipped(line)
        if counted == SAMPLE_ROWS:
            break
    return sample


def delimited_rows(stream: Iterator[str], dialect: Dialect) -> Iterator[Row]:
    sample = take_sample(stream, lambda line: line.lstrip()[:1] in ("", "#"))
    delimiter = _NAMED_DELIMITERS.get(dialect.delimiter or "", dialect.delimiter)
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\n', sample[0])):
        sample[0], delimiter = "\n", delimiter or declared[1]
    delimiter = delimiter or _delimiter_of(sample, dialect.decimal)
    if len(delimiter) != 1 or delimiter in '"\n\r':
        raise OptionError(
            f"`delimiter` must be one character, 'tab' or 'space', not {delimiter!r}."
        )
    lines: Iterable[str] = itertools.chain(sample, stream, [_END])
    if delimiter == " ":
        lines = (line if line == _END else " ".join(line.split()) for line in lines)
    reader, number = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            yield (number := reader.line_num), cells
    except csv.Error:
        pass
    raise InputError("a quotation mark opens but never closes.", line=number + 1)


def _delimiter_of(sample: list[str], decimal: str | None) -> str:
    """Take the first of tab, semicolon, comma and blank that most lines below the titles have."""
    filled = [re.sub(r'"[^"]*"', "x", line.strip(" \n")) for line in sample if line.strip()]
    lines = [line for line in filled if not is_comment([line])] or filled
    lower = lines[len(lines) // 2 :]
    marks = "".join(x for x in "\t;, " if 2 * sum(x in line for line in lower) > len(lower))
    if marks and all(is_number(line) or line in MISSING_MARKS for line in lower):
        return _one_number_or_two(filled, marks[0], decimal)
    if marks.startswith(";,") and decimal != ",":
        return _semicolon_or_comma(lines)
    if marks == ", " and all(is_number(x) for line in lines for x in line.split() if "," in x):
        return " "  # the commas are decimal marks
    if marks == " " and " " not in lines[0] and not any(map(is_number, lower[-1].split())):
        return _NO_DELIMITER  # one name above values such as "dark red"
    return marks[:1] or _NO_DELIMITER


def _semicolon_or_comma(lines: list[str]) -> str:
    """Semicolons give way if only the commas fit: a cell may list items, as a lineage does."""
    first = next(index for index, line in enumerate(lines) if ";" in line)
    table = lines[max(first - 1, 0) :]

    def fits(mark: str) -> bool:
        return len({line.count(mark) for line in table}) == 1

    has_numbers = any(map(is_number, lines[-1].split(";")))
    return ";" if not fits(",") or (fits(";") and has_numbers) else ","


def _one_number_or_two(lines: list[str], mark: str, decimal: str | None) -> str:
    """Settle lines such as ``812,5`` or ``1 024`` by the header."""
    first = next(index for index, line in enumerate(lines) if is_number(line))
    if len(lines) == 1 and lines[0].count(mark) > 1:
        return mark
    if mark == decimal or not all(mark in line for line in filter(is_number, lines)):
        return _NO_DELIMITER
    if first:
        return mark if mark in lines[first - 1].removeprefix("# ") else _NO_DELIMITER
    if decimal or mark == " ":
        return mark
    raise InputError(
        f"with no header, {lines[0]!r} could be one number or two columns. "
        "Use `decimal=','` for one number, or `delimiter=','` for two columns."
    )
