"""Numbers as people and spreadsheets write them."""

import re

import numpy as np

from seqentropy._support.arrays import Floats, Texts
from seqentropy.errors import InputError

DECIMAL_MARKS = (".", ",")
_SPACERS = " '\u2019\xa0\u202f\u2009"


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands}{_SPACERS}]\d{{3}})+|\d+"
    bare = r"|\d+\.|\.\d+" if decimal == "." else ""
    return re.compile(
        rf"[-+−]?(?:(?:{whole})(?:[{decimal}]\d+)?{bare})(?:[eE][-+−]?\d+)?", re.ASCII
    )


_NUMBERS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PLAIN = {
    ".": str.maketrans("−", "-", f",{_SPACERS}"),
    ",": str.maketrans("−,", "-.", f".{_SPACERS}"),
}


def is_number(cell: str) -> bool:
    """Say whether a cell is a number with either decimal mark.

    >>> is_number("-0,812"), is_number("1 234.5"), is_number("12:30")
    (True, True, False)
    """
    return bool(_NUMBERS["."].fullmatch(cell) or _NUMBERS[","].fullmatch(cell))


def is_long_id(cell: str) -> bool:
    """Recognise a whole number with more digits than a float holds."""
    return len(cell) > 15 and cell.removeprefix("-").isdecimal() and abs(float(cell)) >= 2**53


def has_decimal_comma(cell: str) -> bool:
    return bool(_NUMBERS[","].fullmatch(cell)) and not _NUMBERS["."].fullmatch(cell)


def parse_numbers(cells: Texts, decimal: str | None, beside_decimal_commas: bool) -> Floats | None:
    """Read cells that all have one decimal mark, or return `None` if some cell is no number."""
    decimal = decimal or _mark_shown_by_dots(cells, beside_decimal_commas)
    if decimal != "," and (plain := _parse_with_numpy(cells)) is not None:
        return plain
    marks = [decimal] if decimal else DECIMAL_MARKS
    fitting = [mark for mark in marks if all(map(_NUMBERS[mark].fullmatch, cells))]
    if not fitting and all(map(is_number, cells)):
        odd = (next(x for x in cells if not _NUMBERS[mark].fullmatch(x)) for mark in marks)
        found = " beside ".join(map(repr, odd))
        raise InputError(f"holds {found}: no one decimal mark fits. Check it, and `decimal`.")
    if len(fitting) > 1 and (doubtful := next((x for x in cells if "," in x), None)):
        raise InputError(
            f"holds {doubtful!r}, where the comma could mark thousands or decimals. "
            "Say which with `decimal=','` or `decimal='.'`."
        )
    if not fitting:
        return None
    values = np.array([float(cell.translate(_TO_PLAIN[fitting[0]])) for cell in cells])
    return values if np.isfinite(values).all() else None


def _mark_shown_by_dots(cells: Texts, beside_decimal_commas: bool) -> str | None:
    """Notice dots that all stand where thousands marks would, as in 991 beside 1.012."""
    if "." not in "".join(cells) or not all(map(_NUMBERS[","].fullmatch, cells)):
        return None
    if beside_decimal_commas:
        return ","
    hundreds = [cell for cell in cells if len(cell) == 3 and cell.isdecimal()]
    dotted = [cell for cell in cells if "." in cell]
    if hundreds and all(cell.index(".") < 3 for cell in dotted):
        raise InputError(
            f"holds {dotted[0]!r} beside {hundreds[0]!r}, where the dot could mark thousands or "
            "decimals. Say which with `decimal=','` or `decimal='.'`."
        )
    return None


def _parse_with_numpy(cells: Texts) -> Floats | None:
    try:
        values = cells.astype(np.float64)
    except ValueError:
        return None
    # Python also reads "1_2" and "infinity".
    return values if np.isfinite(values).all() and "_" not in "".join(cells) else None


def format_number(number: float) -> str:
    """Write a number with as few digits as give it back exactly.

    >>> format_number(0.25), format_number(7.0), format_number(1700000000000009.0)
    ('0.25', '7', '1700000000000009')
    """
    return repr(float(number) + 0.0).removesuffix(".0")
