"""The first rows of a table, laid out for a terminal or for Jupyter."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from seqentropy._support.arrays import is_missing
from seqentropy.errors import plural

ROWS = 10
_MOST_CHARACTERS = 40


def as_text(kind: str, rows: int, first_rows: Mapping[str, Any]) -> str:
    columns = [[cell.rjust(max(map(len, x))) for cell in x] for x in _cells(first_rows)]
    return "\n".join([_title(kind, rows), *map("  ".join, zip(*columns, strict=True))])


def as_html(kind: str, rows: int, first_rows: Mapping[str, Any]) -> str:
    from html import escape

    header, *body = zip(*_cells(first_rows), strict=True)

    def row(tag: str, cells: tuple[str, ...]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    # These classes keep Jupyter from typesetting a name that has dollar signs as a formula.
    return (
        f'<p>{_title(kind, rows)}</p><table class="tex2jax_ignore mathjax_ignore">'
        f"<thead>{row('th', header)}</thead>"
        f"<tbody>{''.join(row('td', cells) for cells in body)}</tbody></table>"
    )


def _title(kind: str, rows: int) -> str:
    return f"{kind}: {plural(rows, 'row')}" + f", of which the first {ROWS} are" * (rows > ROWS)


def _cells(columns: Mapping[str, Any]) -> list[list[str]]:
    return [[_cell(x) for x in [name, *column]] for name, column in columns.items()]


def _cell(value: object) -> str:
    if is_missing(value):
        return "NA"
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, float | np.floating):
        return f"{value:.6g}"
    text = str(value)
    if len(text) > _MOST_CHARACTERS:
        text = text[: _MOST_CHARACTERS - 3] + "..."
    # A terminal would obey the control characters in a name.
    return "".join(x if x.isprintable() else ascii(x)[1:-1] for x in text)
