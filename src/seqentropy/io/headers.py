"""Finding a table's data among the titles, notes, units and totals that people put around it.

The first full row is the header unless it is like the data. A later row takes its place only on
good evidence, since the rows above that one are lost.
"""

import itertools
import re
from collections.abc import Collection
from typing import NamedTuple

from seqentropy.arrays import Texts
from seqentropy.errors import InputError
from seqentropy.io.cells import Row
from seqentropy.io.likeness import Body, Fit, reach
from seqentropy.numerals import is_number

_UNIT = r"(?:[kmµμunc]?(?:s|m|g|l|L|V|Hz|M|mol)|min|h|m?sec|seconds|years|bpm|°C|mmHg|%|-)"
_UNITS = re.compile(rf"[\[(].*[\])]|{_UNIT}(?:/{_UNIT})?|hh?:mm[:.ms]*|")
_STATISTIC = re.compile(
    r"(?i)((grand )?totals?|sum|mean|average|avg|median|sd|sdnn|rmssd|std\w*|sem|min|max|count|n)"
    r"( .*|:)?"
)
_LONGEST_PREAMBLE = 60


class Layout(NamedTuple):
    names: list[str]
    """Empty for a table with no header."""
    first_line: int
    """No data comes before this line."""
    body: Body


def find_layout(sample: list[Row], missing: Collection[str]) -> Layout:
    """Lay out a table from its first rows, which are stripped and not empty."""
    leading = sample[: len(sample) // 2 + 1]
    has_comments = not all(_is_comment(cells) for _, cells in sample[len(leading) - 1 :])
    rows = [row for row in sample if not (has_comments and _is_comment(row[1]))]
    body = Body([cells for _, cells in rows], missing)
    rows = _without_preamble(rows, body)
    line, cells = rows[0]
    comments = [own for number, own in sample if number < line and _is_comment(own)]
    is_data = body.is_data(cells) and (len(rows) > 1 or body.has_numbers)
    if names := _commented_header(comments, body, is_data=is_data):
        return Layout(names, line, body)
    if is_data:
        return Layout([], line, body)
    if len(rows) > 2 and _are_units(rows[1][1], body):
        line = rows[1][0]
    return Layout(_names(cells, body, rows[0][0]), line + 1, body)


def _without_preamble(rows: list[Row], body: Body) -> list[Row]:
    """Start at the header or, if there is none, at the data."""
    gaps = [False, *(below[0] > above[0] + 1 for above, below in itertools.pairwise(rows))]
    is_double_spaced = len(rows) > 2 and all(gaps[1:])
    start, data_began = 0, False
    for index, (_, cells) in enumerate(rows[:_LONGEST_PREAMBLE]):
        follows_gap, above = gaps[index] and not is_double_spaced, [x for _, x in rows[start:index]]
        if (
            above
            and index + 1 < len(rows)
            and _starts_afresh(cells, above, body, follows_gap, data_began)
        ):
            start, data_began = index, False
        if body.is_data(cells) and Fit.STRANGER not in body.fits(cells):
            if body.fits(cells).count(Fit.NOTHING) == cells.count("") or reach(cells) > 2:
                break
            data_began = True  # or it is a note such as "Age, 45", above a blank line
    return rows[start:]


def _starts_afresh(
    cells: list[str], above: list[list[str]], body: Body, follows_gap: bool, data_began: bool
) -> bool:
    """Say whether a row shows all those above it to be titles and notes."""
    are_short = all(reach(own) < body.width and sum(map(bool, own)) <= 2 for own in above)
    if not body.is_all_names(cells):
        # The data may begin with no header, below a title or a block of notes.
        is_title = body.width > 1 and all(len(own) == 1 for own in above)
        are_notes = all(Fit.WORD in body.fits(x) and any(map(is_number, x)) for x in above)
        return is_title or (follows_gap and (are_short or are_notes))
    if reach(cells) < body.width - 1 or (
        not follows_gap and _are_units(cells, body) and not are_short
    ):
        return False
    if follows_gap or (are_short and not data_began):
        return body.has_numbers or are_short or body.width == 1 or Fit.STRANGER in body.fits(cells)
    is_unlike_throughout = set(body.fits(cells)[: body.width]) <= {Fit.WORD, Fit.ODD_NUMBER}
    is_under_prose = len(above) == 1 and _is_prose(above[0], cells, body)
    return not data_began and (is_unlike_throughout or is_under_prose)


def _is_prose(cells: list[str], below: list[str], body: Body) -> bool:
    """Recognise a title that happens to hold the separator, by the blanks in its first part."""
    has_stranger = Fit.STRANGER in body.fits(below)
    return has_stranger and " " in cells[0] and not any(" " in cell for cell in below)


def _names(cells: list[str], body: Body, line: int) -> list[str]:
    names = list(map(_unquoted, cells))
    # R leaves out the name above its row names.
    if (
        len(names) == body.width - 1
        and all(x.is_numeric or x.repeats for x in body.columns[1:])
        and body.has_numbers
    ):
        return ["", *names]
    if len(names) < body.width:
        raise InputError(
            f"the header on line {line} has {len(names)} names, but the rows have {body.width} "
            "cells. Name every column, or set --delimiter."
        )
    return names


def _commented_header(comments: list[list[str]], body: Body, *, is_data: bool) -> list[str]:
    """Return a header that begins with #: as a name, as QIIME's mark, or as NumPy's."""
    for cells in comments:
        is_marked = reach(cells) == body.width > 1 and re.fullmatch(r"#(\w.*)?", cells[0])
        if is_marked and (is_data or not body.has_numbers):
            return [cells[0].removeprefix("#") or "#", *cells[1:]]
    names = [x for x in [comments[-1][0].lstrip("# "), *comments[-1][1:]] if x] if comments else []
    return names if is_data and len(names) == body.width else []


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not re.match(r"#(N/A|\d|[A-Z/0]+[!?])", cells[0])


def _are_units(cells: list[str], body: Body) -> bool:
    return Fit.WORD in body.fits(cells) and all(_UNITS.fullmatch(_unquoted(x)) for x in cells)


def _unquoted(cell: str) -> str:
    return cell[1:-1] if len(cell) > 2 and cell[0] == cell[-1] == "'" else cell


def summary_rows(labels: Texts, body: Body) -> int:
    """Count the rows at the end that give totals or statistics, going by their first cells."""
    if not body.has_numbers or body.width == 1:
        return 0
    last = list(itertools.takewhile(_STATISTIC.fullmatch, labels[::-1]))
    others = labels[: len(labels) - len(last)]
    is_category = not len(others) or any(map(_STATISTIC.fullmatch, others[-1000:]))
    return 0 if is_category or len(set(others[-1000:])) < min(len(others), 1000) / 2 else len(last)
