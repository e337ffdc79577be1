"""Reading tables."""

import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from seqentropy._support.arrays import Ints, Texts, text_array
from seqentropy._support.numerals import DECIMAL_MARKS, has_decimal_comma
from seqentropy.errors import InputError, errors_in_file, plural, quoted_list, require_choice, warn
from seqentropy.io.formats import RECORD_FORMATS, detect_format
from seqentropy.io.streams import StrPath, Text, as_text, open_bytes, source_name
from seqentropy.io.tables.delimited import SAMPLE_ROWS, Dialect, Row, delimited_rows
from seqentropy.io.tables.headers import Layout, find_layout, summary_rows
from seqentropy.io.tables.likeness import reach
from seqentropy.io.tables.workbooks import is_workbook, workbook_rows
from seqentropy.table import MISSING_MARKS, Cells, Column, Table

__all__ = ["Dialect", "is_workbook"]

TABLE_HEAD_BYTES = 1 << 22
_ROWS_AT_ONCE = 256
"""So few that they are gone before the garbage collector looks, which halves the time."""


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
        if (kind := detect_format(text.head)) in (*RECORD_FORMATS, "clustal", "stockholm", "nexus"):
            raise InputError(f"this is a {str(kind).upper()} file, not a table.", file=source)
        if re.search(r"(?im)^@attribute\s", text.head):
            raise InputError("this is Weka's ARFF. Save it as CSV.", file=source)
        return text_table(text, dialect)


def dialect_of(
    delimiter: str | None, decimal: str | None, na: str | Iterable[str] | None, sheet: str | None
) -> Dialect:
    require_choice("decimal", decimal or ".", DECIMAL_MARKS)
    marks = (
        None if na is None else tuple(map(str.strip, na.split(",") if isinstance(na, str) else na))
    )
    return Dialect(delimiter, decimal, marks, sheet)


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
            f"choose the groups' column with `target` from {quoted_list(others, 30)}."
            if others
            else f"{table.source}: expected ids and groups, but found only the column '{first}'.",
            file=table.source,
        )
    ids = table.columns[first]
    assert isinstance(ids, Cells)
    if repeated := [name for name, times in Counter(ids.cells).items() if name and times > 1]:
        raise InputError(
            f"the first column, '{first}', must hold the ids, but these occur "
            f"more than once: {quoted_list(repeated)}.",
            file=table.source,
        )
    groups = table.columns[others[0] if target is None else table.find(target)].categories()
    return {name.removeprefix(">"): x for name, x in zip(ids.cells, groups, strict=True) if name}


def _table(rows: Iterator[Row], source: str, dialect: Dialect) -> Table:
    filled = ((line, cells) for line, raw in rows if any(cells := [*map(str.strip, raw)]))
    sample = list(itertools.islice(filled, SAMPLE_ROWS))
    if not sample:
        raise InputError("the file is empty.", file=source)
    with errors_in_file(source):
        layout = find_layout(sample, MISSING_MARKS if dialect.na is None else dialect.na)
    sample = [row for row in sample if row[0] >= layout.first_line]
    lines, columns = _columns(itertools.chain(sample, filled), layout, source)
    if not len(lines):
        raise InputError("there is a header but no data.", file=source)
    if footer := summary_rows(columns, layout.body):
        labels = quoted_list(columns[0][-footer:])
        warn(f"the summary from line {lines[-footer]} on is left out: {labels}.", file=source)
        lines, columns = lines[:-footer], [column[:-footer] for column in columns]
    names = itertools.chain(layout.names, itertools.repeat(""))
    named = [
        (name or str(number), cells)
        for number, (name, cells) in enumerate(zip(names, columns, strict=False), 1)
        if name or any(cells)
    ]
    if repeated := [name for name, n in Counter(name for name, _ in named).items() if n > 1]:
        raise InputError(
            f"several columns are named {quoted_list(repeated)}. Rename them.", file=source
        )
    commas = any(has_decimal_comma(cell) for _, cells in sample for cell in cells if "," in cell)
    table: dict[str, Column] = {
        name: Cells(f"{source}: column '{name}'", cells, lines, dialect.na, dialect.decimal, commas)
        for name, cells in named
    }
    return Table(table, source)


def _columns(body: Iterator[Row], layout: Layout, source: str) -> tuple[Ints, list[Texts]]:
    least = max(layout.body.width, reach(layout.names))
    width = max(layout.body.cells, least)
    lines, blocks = [np.empty(0, np.int64)], [np.empty((0, width), object)]
    while chunk := list(itertools.islice(body, _ROWS_AT_ONCE)):
        chunk = [row for row in chunk if not row[1][0].startswith("# ")]
        for line, cells in (row for row in chunk if len(row[1]) != width):
            if len(cells) < least or any(cells[width:]):
                raise InputError(
                    f"the table has {plural(least, 'column')}, but this row "
                    f"has {len(cells)}: {', '.join(cells)[:60]!r}. Correct it, or set `delimiter`.",
                    file=source,
                    line=line,
                )
            cells[:] = (cells + [""] * width)[:width]
        lines.append(np.array([line for line, _ in chunk], np.int64))
        blocks.append(
            text_array(itertools.chain.from_iterable(x for _, x in chunk)).reshape(-1, width)
        )
    return np.concatenate(lines), list(np.concatenate(blocks).T)
