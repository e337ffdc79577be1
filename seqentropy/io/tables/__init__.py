"""Reading tables from delimited text and from workbooks."""

import array
import io
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from seqentropy._support.arrays import Ints, Texts, text_array
from seqentropy._support.numerals import DECIMAL_MARKS, has_decimal_comma
from seqentropy.errors import InputError, errors_in_file, plural, quoted_list, require_choice, warn
from seqentropy.io.formats import RECORD_FORMATS, detect_format, refuse_foreign_format
from seqentropy.io.streams import StrPath, Text, as_text, open_bytes, source_name
from seqentropy.io.tables.delimited import Row, delimited_rows, is_comment, take_sample
from seqentropy.io.tables.headers import Layout, filled_width, find_layout
from seqentropy.io.tables.totals import without_totals
from seqentropy.io.tables.workbooks import is_workbook, workbook_rows
from seqentropy.table import Table
from seqentropy.table.cells import Dialect, FileColumn

TABLE_HEAD_BYTES = 1 << 22
SEQUENCE_FORMATS = (*RECORD_FORMATS, "clustal", "stockholm", "nexus", "msf")
_ROWS_AT_ONCE = 256
"""So few that they are gone before the garbage collector looks, which halves the time."""


def read_table(
    path: StrPath,
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    na: str | Iterable[str] | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    ignore_case: bool = False,
) -> Table:
    """Read delimited text or a workbook. Titles, comments, units and totals are left out.

    Parameters
    ----------
    path
        The file, which may be compressed, or "-" for stdin.
    delimiter, decimal
        The separator and the decimal mark, detected from the content by default.
    na
        The marks of a missing value, in place of NA, NaN and ?. An empty cell is always one.
    sheet
        The name of the sheet, if a workbook has several tables.
    header
        Whether the first row below any titles names the columns. By default its content decides.
    ignore_case
        When the table is measured, take values that differ only in case as one category.

    Returns
    -------
    Table
        A mapping from column name to values. With no header, the names are "1", "2" and so on.

    Examples
    --------
    >>> read_table("data/synthetic_assay.csv")["dose"][:3]
    array([1.79, 3.55, 1.77])
    """
    dialect = dialect_of(delimiter, decimal, na, sheet)
    dialect = dialect._replace(header=header, ignore_case=ignore_case)
    with open_bytes(path, TABLE_HEAD_BYTES) as content:
        source = source_name(path)
        if is_workbook(content):
            return workbook_table(content, source, dialect)
        text = as_text(content, source)
        refuse_foreign_format(text, "a table")
        if (kind := detect_format(text.head)) in SEQUENCE_FORMATS:
            raise InputError(f"this is a {str(kind).upper()} file, not a table.", file=source)
        return text_table(text, dialect)


def dialect_of(
    delimiter: str | None, decimal: str | None, na: str | Iterable[str] | None, sheet: str | None
) -> Dialect:
    require_choice("decimal", decimal or ".", DECIMAL_MARKS)
    marks = na.split(",") if isinstance(na, str) else na
    return Dialect(delimiter, decimal, None if marks is None else (*map(str.strip, marks),), sheet)


def workbook_table(content: io.BufferedReader, source: str, dialect: Dialect) -> Table:
    with errors_in_file(source):
        return _table(workbook_rows(content.read(), source, dialect.sheet), source, dialect)


def text_table(text: Text, dialect: Dialect) -> Table:
    with errors_in_file(text.source):
        return _table(delimited_rows(text.stream, dialect), text.source, dialect)


def _table(rows: Iterator[Row], source: str, dialect: Dialect) -> Table:
    filled = ((line, cells) for line, raw in rows if any(cells := [*map(str.strip, raw)]))
    if not (sample := take_sample(filled, lambda row: is_comment(row[1]))):
        raise InputError("the file is empty.")
    if all(is_comment(cells, width=1) for _, cells in sample):
        raise InputError("there are comments, which begin with '#', but no data.")
    layout = find_layout(sample, dialect, source)
    sample = [row for row in sample if row[0] >= layout.first_line]
    lines, texts = _columns(itertools.chain(sample, filled), layout, source)
    if not len(lines):
        raise InputError("there is a header but no data.")
    commas = any(has_decimal_comma(cell) for _, row in sample for cell in row if "," in cell)
    columns = [
        FileColumn(name or str(number), source, own, lines, dialect, commas)
        for number, (name, own) in enumerate(zip(layout.names, texts, strict=True), 1)
        if name or any(own)
    ]
    if repeated := [name for name, n in Counter(x.name for x in columns).items() if n > 1]:
        raise InputError(f"several columns are named {quoted_list(repeated)}. Rename them.")
    return Table({column.name: column for column in without_totals(columns)}, source)


def _columns(body: Iterator[Row], layout: Layout, source: str) -> tuple[Ints, list[Texts]]:
    """Return the line of each row of data, and the cells of each column."""
    width = len(layout.names)
    lines, skipped, blocks = array.array("q"), [], [np.empty((0, width), object)]
    while chunk := list(itertools.islice(body, _ROWS_AT_ONCE)):
        block = []
        for line, cells in chunk:
            if not is_comment(cells, layout.width):
                lines.append(line)
                block += cells if len(cells) == width else _fitted(cells, layout, line)
            elif len(cells) >= layout.width > 1:
                skipped.append(line)
        blocks.append(text_array(block).reshape(-1, width))
    if skipped:
        problem = f"skipped {plural(len(skipped), 'full row')} as comments, for beginning with '#'."
        warn(problem, file=source, line=skipped[0])
    return np.asarray(lines, np.int64), list(np.concatenate(blocks).T)


def _fitted(cells: list[str], layout: Layout, line: int) -> list[str]:
    """Add or drop empty cells at the end of a row, so that it has one for each name."""
    width = len(layout.names)
    if len(cells) < layout.width or filled_width(cells) > width:
        raise InputError(
            f"the table has {plural(layout.width, 'column')}, but this row has "
            f"{len(cells)}: {', '.join(cells)[:60]!r}. Correct it, or set `delimiter`.",
            line=line,
        )
    return (cells + [""] * width)[:width]
