"""From delimited text to numbered rows of cells."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from seqentropy._support.numerals import is_number
from seqentropy.errors import InputError, OptionError
from seqentropy.io.streams import Text
from seqentropy.table import MISSING_MARKS

Row = tuple[int, list[str]]
"""A line's number and its cells."""

SAMPLE_ROWS = 200
_NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_NO_DELIMITER = "\x1f"
_END = "\x1e"


class Dialect(NamedTuple):
    """What a user may say of a table. Whatever is `None` is worked out."""

    delimiter: str | None = None
    decimal: str | None = None
    na: tuple[str, ...] | None = None
    sheet: str | None = None


def delimited_rows(text: Text, dialect: Dialect) -> Iterator[Row]:
    sample = list(itertools.islice(text.stream, SAMPLE_ROWS))
    delimiter = _NAMED_DELIMITERS.get(dialect.delimiter or "", dialect.delimiter)
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\n', sample[0])):
        sample[0], delimiter = "\n", delimiter or declared[1]
    delimiter = delimiter or _delimiter_of(sample, text.source, dialect.decimal)
    if len(delimiter) != 1 or delimiter in '"\n\r':
        raise OptionError(f"delimiter must be one character, 'tab' or 'space', not {delimiter!r}.")
    lines: Iterable[str] = itertools.chain(sample, text.stream, [_END])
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
    raise InputError(
        f"a quotation mark opens but never closes, from line {number + 1}.", file=text.source
    )


def _delimiter_of(sample: list[str], source: str, decimal: str | None) -> str:
    """Go by the lower half of the first lines, since titles and headers are on top."""
    filled = [line.strip(" \n") for line in sample if line.strip()]
    lines = [line for line in filled if not line.startswith("# ")] or filled
    bare = [re.sub(r'"[^"]*"', "x", line) for line in lines]
    body = bare[len(bare) // 2 :]
    marks = [mark for mark in "\t;, " if 2 * sum(mark in line for line in body) > len(body)]
    if marks and all(is_number(line) or line in MISSING_MARKS for line in body):
        return _one_number_or_two(filled, marks[0], source, decimal)
    if marks == [" "] and " " not in bare[0] and not any(map(is_number, body[-1].split())):
        return _NO_DELIMITER  # one name above values such as "dark red"
    if (
        marks == [",", " "]
        and all("," in line for line in bare[len(bare) // 2 - 1 :])
        and not any(map(is_number, body[-1].split()))
    ):
        return ","  # the blanks are inside cells, as in a date with its time
    # Only a comma can be a rival, since it may be the decimal mark.
    marks = [mark for mark in marks if mark != decimal] or marks
    if "," not in marks or marks == [","]:
        return marks[0] if marks else _NO_DELIMITER
    from clevercsv.detect import Detector

    found = Detector().detect("\n".join(lines), delimiters=marks)
    return found.delimiter if found and found.delimiter else marks[0]


def _one_number_or_two(lines: list[str], mark: str, source: str, decimal: str | None) -> str:
    """Settle lines such as ``812,5`` or ``1 024`` by the header."""
    first = next(index for index, line in enumerate(lines) if is_number(line))
    numbers = [line for line in lines if is_number(line)]
    if len(lines) == 1 and lines[0].count(mark) > 1:
        return mark
    if mark == decimal or not all(mark in line for line in numbers):
        return _NO_DELIMITER
    if first and mark in re.sub(r'^# |"[^"]*"', "", lines[first - 1]):
        return mark
    if first and mark == ",":
        return _NO_DELIMITER
    if decimal and mark == ",":
        return mark
    if mark == " ":
        return mark if not first else _NO_DELIMITER
    raise InputError(
        f"with no header, {numbers[0]!r} could be one number or two columns. "
        "Use `decimal=','` for one number, or `delimiter=','` for two columns.",
        file=source,
    )
