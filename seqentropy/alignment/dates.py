"""Dates of sampling as groups: by year, month or ISO week."""

import datetime
import re

from seqentropy.errors import InputError

PERIODS = ("year", "month", "week")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ISO = re.compile(r"(\d{4})(?:[-/](\d\d?|x+|\?+)(?:[-/](\d\d?|x+|\?+)(?:[t ]\d\d:.*)?)?)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_GENBANK = re.compile(rf"(?:(\d\d?)[- ])?({'|'.join(_MONTHS)})[- ](\d{{4}})")
_UNKNOWN = re.compile(
    r"[-?. ]*|n/?a|nan|nat|none|null|unknown|missing\b.*|not \w+|restricted access"
    r"|(?:\d\dxx|xxxx|0000)(?:-\w\w){0,2}"
)
_SPAN = re.compile(r"([-\w]*\d{4}[-\d]*)/([-\w]*\d{4}[-\d]*)")
_PERIOD = re.compile(r"\d{4}(-W?\d\d(-\d\d)?)?")


def period_of(date: str, by: str) -> str | None:
    """Return the year, month or week of a date, or `None` if it is too vague for that.

    >>> period_of("2020-02-24", "week"), period_of("Nov-2020", "month")
    ('2020-W09', '2020-11')
    >>> period_of("2020-XX-XX", "month")
    """
    if _UNKNOWN.fullmatch(text := date.strip().lower()):
        return None
    if span := _SPAN.fullmatch(text):  # INSDC's range of dates
        first, last = (period_of(end, by) for end in span.groups())
        return first if first == last else None
    try:
        year, month, day = _year_month_day(text)
        week = datetime.date(year, month or 1, day or 1).isocalendar()
    except ValueError:
        raise InputError(
            f"'{date}' cannot be read as a date. Write dates as 2020-03-05, 2020-03 or 2020, "
            "and check that the groups are dates, as `by` needs."
        ) from None
    if by == "week":
        return f"{week.year}-W{week.week:02}" if month and day else None
    if by == "month":
        return f"{year}-{month:02}" if month else None
    return str(year)


def are_periods(names: list[str]) -> bool:
    """Say whether names are ISO dates, whose alphabetical order is that of time."""
    return all(map(_PERIOD.fullmatch, names))


def _year_month_day(text: str) -> tuple[int, int, int]:
    """An unknown month or day is 0. Dates that begin with two numbers are ambiguous."""
    if found := _GENBANK.fullmatch(text):
        return int(found[3]), _MONTHS.index(found[2]) + 1, int(found[1] or 0)
    if not (found := _ISO.fullmatch(text) or _COMPACT.fullmatch(text)):
        raise ValueError(text)
    year, month, day = (int(x) if x and x.isdecimal() else 0 for x in found.groups())
    return year, month, day
