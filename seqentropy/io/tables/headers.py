"""Finding a table's data among the titles, notes, units and totals that people put around it.

The first full row is the header unless it is like the data. A later row takes its place only on
good evidence, since the rows above that one are lost.
"""

import itertools
import re
from collections.abc import Collection
from typing import NamedTuple

from seqentropy._support.arrays import Texts
from seqentropy._support.numerals import is_number
from seqentropy.errors import InputError
from seqentropy.io.tables.delimited import Row
from seqentropy.io.tables.likeness import Body, Fit, reach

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
    start = 0
    for index, (_, cells) in enumerate(rows[: min(len(rows) - 1, _LONGEST_PREAMBLE)]):
        follows_gap = gaps[index] and not is_double_spaced
        above = [own for _, own in rows[start:index]]
        if above and _starts_afresh(cells, above, body, follows_gap=follows_gap):
            start = index
        if body.is_data(cells) and not _could_be_a_note(cells, start == index, body):
            break
    return rows[start:]


def _could_be_a_note(cells: list[str], is_on_top: bool, body: Body) -> bool:
    """A name and a number, such as "Age, 45", may open a block of notes."""
    return is_on_top and reach(cells) == 2 and body.fits(cells)[0] == Fit.NOTHING


def _starts_afresh(
    cells: list[str], above: list[list[str]], body: Body, *, follows_gap: bool
) -> bool:
    """Say whether a row shows all those above it to be titles and notes."""
    are_short = all(reach(own) < body.width and sum(map(bool, own)) <= 2 for own in above)
    if not body.is_all_names(cells):
        # The data may begin with no header, below a title or a block of notes.
        is_title = body.width > 1 and all(len(own) == 1 for own in above)
        are_notes = all(Fit.WORD in body.fits(x) and any(map(is_number, x)) for x in above)
        return is_title or (follows_gap and (are_short or are_notes))
    if reach(cells) < body.width - 1:
        return False
    if are_short or (len(above) == 1 and _is_prose(above[0], cells, body)):
        return True
    fits = set(body.fits(cells)[: body.width])
    if follows_gap:
        is_titled = body.width == 1 and " " in above[0][0]
        return body.has_numbers or is_titled or (fits == {Fit.STRANGER} and body.width > 1)
    is_below_data = any(map(body.is_data, above))
    return fits <= {Fit.WORD, Fit.ODD_NUMBER} and not (is_below_data or _are_units(cells, body))


def _is_prose(cells: list[str], below: list[str], body: Body) -> bool:
    """Recognise a title that happens to hold the separator, by its being a phrase."""
    phrase = " ".join(cells)
    is_phrase = len(phrase.split()) >= len(cells) + 2 and not re.search(r"[\[(]|\d$", phrase)
    return is_phrase and Fit.STRANGER in body.fits(below) and " " not in "".join(below)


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
            "cells. Name every column, or set `delimiter`."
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


def summary_rows(columns: list[Texts], body: Body) -> int:
    """Count the rows at the end that give a statistic's name, and then only numbers."""
    if not body.has_numbers or body.width == 1:
        return 0
    labels = columns[0]
    worded = [
        x for x, kind in zip(columns[1:], body.columns[1:], strict=False) if not kind.is_numeric
    ]

    def is_summary(row: int) -> bool:
        return bool(_STATISTIC.fullmatch(labels[row])) and not any(x[row] for x in worded)

    count = len(list(itertools.takewhile(is_summary, reversed(range(len(labels))))))
    others = labels[: len(labels) - count][-1000:]
    is_category = 2 * len(set(others)) <= len(others) or any(map(_STATISTIC.fullmatch, others))
    return 0 if is_category else count
