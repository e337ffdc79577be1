"""Reading tables."""

import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from seqentropy.arrays import Ints, Texts, texts
from seqentropy.errors import InputError, listing, require_choice, warn
from seqentropy.io.cells import SAMPLE_ROWS, Dialect, Row, delimited_rows, workbook_rows
from seqentropy.io.formats import RECORD_FORMATS, sniff
from seqentropy.io.headers import Layout, find_layout
from seqentropy.io.streams import StrPath, Text, as_text, open_bytes, source_name
from seqentropy.numerals import DECIMAL_MARKS
from seqentropy.table import MISSING_MARKS, Cells, Column, Table

TABLE_HEAD_BYTES = 1 << 22
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CELLS_AT_ONCE = 1 << 16
_TOTAL = re.compile(r"(?i)(grand )?totals?:?|sum:?|mean:?|average:?")


def read_table(
    path: StrPath,
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    na: str | Iterable[str] | None = None,
    sheet: str | None = None,
) -> Table:
    """Read delimited text or a workbook as a mapping from column name to values.

    The separator, decimal mark, encoding and header are worked out, and titles are passed over.
    Columns with no header are named "1", "2" and so on.

    Parameters
    ----------
    delimiter, decimal
        To settle what the file leaves in doubt.
    na
        The marks of a missing value, in place of NA, NaN and ?. An empty cell is always one.
    sheet
        The name of the sheet, if a workbook has several tables.
    """
    with open_bytes(path, TABLE_HEAD_BYTES) as content:
        source, dialect = source_name(path), dialect_of(delimiter, decimal, na, sheet)
        if is_workbook(content):
            return workbook_table(content, source, dialect)
        text = as_text(content, source)
        if (kind := sniff(text.head)) in (*RECORD_FORMATS, "clustal", "stockholm", "nexus"):
            raise InputError(f"{source}: this is a {str(kind).upper()} file, not a table.")
        return text_table(text, dialect)


def dialect_of(
    delimiter: str | None, decimal: str | None, na: str | Iterable[str] | None, sheet: str | None
) -> Dialect:
    require_choice("decimal", decimal or ".", DECIMAL_MARKS)
    marks = (
        None if na is None else tuple(map(str.strip, na.split(",") if isinstance(na, str) else na))
    )
    return Dialect(delimiter, decimal, marks, sheet)


def is_workbook(content: io.BufferedReader) -> bool:
    return content.peek().startswith(_WORKBOOKS)


def workbook_table(content: io.BufferedReader, source: str, dialect: Dialect) -> Table:
    return _table(workbook_rows(content.read(), source, dialect.sheet), source, dialect)


def text_table(text: Text, dialect: Dialect) -> Table:
    return _table(delimited_rows(text, dialect), text.source, dialect)


def read_groups(path: StrPath, target: str | None = None, **options: Any) -> dict[str, str | None]:
    """Map the ids in a table's first column to the groups in its other, or in `target`.

    The options are those of `read_table`.
    """
    table = read_table(path, **options)
    first, *others = table.columns
    if target is None and len(others) != 1:
        raise InputError(
            f"{table.source}: choose the groups' column with --target from {listing(others, 30)}."
            if others
            else f"{table.source}: expected ids and groups, but found only the column '{first}'."
        )
    ids = table.columns[first]
    assert isinstance(ids, Cells)
    if repeated := [name for name, times in Counter(ids.cells).items() if name and times > 1]:
        raise InputError(
            f"{table.source}: the first column, '{first}', must hold the ids, but these occur "
            f"more than once: {listing(repeated)}."
        )
    groups = table.columns[others[0] if target is None else table.find(target)].categories()
    return {name.removeprefix(">"): x for name, x in zip(ids.cells, groups, strict=True) if name}


def _table(rows: Iterator[Row], source: str, dialect: Dialect) -> Table:
    filled = ((line, cells) for line, raw in rows if any(cells := list(map(str.strip, raw))))
    sample = list(itertools.islice(filled, SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{source}: the file is empty.")
    layout = find_layout(sample, MISSING_MARKS if dialect.na is None else dialect.na)
    body = itertools.chain((row for row in sample if row[0] >= layout.first_line), filled)
    lines, columns = _columns(body, layout, source)
    if not len(lines):
        raise InputError(f"{source}: there is a header but no data.")
    if len(columns) > 1 and _is_total(columns[0]):
        warn(f"{source}: line {lines[-1]} is left out, as it holds the {columns[0][-1]!r}.")
        lines, columns = lines[:-1], [column[:-1] for column in columns]
    names = itertools.chain(layout.names or [], itertools.repeat(""))
    named = [
        (name or str(number), cells)
        for number, (name, cells) in enumerate(zip(names, columns, strict=False), 1)
        if name or any(cells)
    ]
    if repeated := [name for name, n in Counter(name for name, _ in named).items() if n > 1]:
        raise InputError(f"{source}: several columns are named {listing(repeated)}. Rename them.")
    table: dict[str, Column] = {
        name: Cells(f"{source}: column '{name}'", cells, lines, dialect.na, dialect.decimal)
        for name, cells in named
    }
    return Table(table, source)


def _columns(body: Iterator[Row], layout: Layout, source: str) -> tuple[Ints, list[Texts]]:
    width, line_parts, parts = layout.width, [np.empty(0, np.int64)], []
    while chunk := list(itertools.islice(body, _CELLS_AT_ONCE // width + 1)):
        chunk = [row for row in chunk if not row[1][0].startswith("# ")]
        for line, cells in (row for row in chunk if len(row[1]) != width):
            if len(cells) < width or any(cells[width:]):
                raise InputError(
                    f"{source}, line {line}: there are {len(cells)} cells where the table has "
                    f"{width}: {', '.join(cells)[:60]!r}. Correct the row, or set --delimiter."
                )
        line_parts.append(np.array([line for line, _ in chunk], np.int64))
        parts.append(list(map(texts, zip(*(cells for _, cells in chunk), strict=False))))
    columns = [np.concatenate([texts([]), *(x[i] for x in parts if x)]) for i in range(width)]
    return np.concatenate(line_parts), columns


def _is_total(labels: Texts) -> bool:
    """Recognise a spreadsheet's last row, unless such words are the column's ordinary values."""
    if not _TOTAL.fullmatch(labels[-1]):
        return False
    return not any(map(_TOTAL.fullmatch, labels[:-1]))
