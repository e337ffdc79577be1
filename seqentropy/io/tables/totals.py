"""Leaving out rows of totals at the end of a table."""

import itertools
import re
from collections.abc import Callable

import numpy as np

from seqentropy._support.arrays import Floats, Texts
from seqentropy.errors import InputError, quoted_list, warn
from seqentropy.table.cells import FileColumn

_STATISTICS: dict[str, Callable[[Floats], list[float]]] = {
    r"(grand )?totals?|sum": lambda x: [x.sum(), x.mean(), len(x)],
    r"mean|average|avg": lambda x: [x.mean()],
    r"median": lambda x: [float(np.median(x))],
    r"sd|sdnn|std\w*": lambda x: [x.std(), x.std(ddof=1)],
    r"sem": lambda x: [x.std(ddof=1) / len(x) ** 0.5],
    r"rmssd": lambda x: [np.mean(np.diff(x) ** 2) ** 0.5],
    r"min(imum)?": lambda x: [x.min()],
    r"max(imum)?": lambda x: [x.max()],
    r"count|n": lambda x: [len(x)],
}
_ALSO_GENES = ("N", "MIN", "MAX")
"""A gene's value can equal the count or an extreme by chance, so one such row alone is data."""


def without_totals(columns: list[FileColumn]) -> list[FileColumn]:
    """Leave out the last rows that name a statistic, and hold that statistic of the rows above."""
    labels, lines, source = columns[0].cells, columns[0].lines, columns[0].source
    if count := _count_totals(labels, columns[1:]):
        problem = f"{quoted_list(labels[-count:])} sums up the rows above, and is left out."
        warn(problem, file=source, line=lines[-count])
        return [column.take(slice(-count)) for column in columns]
    if re.match(r"(?i)(grand )?total\b|mean\b", labels[-1]):
        problem = f"'{labels[-1]}' does not sum up the rows above, so it is kept."
        warn(problem, file=source, line=lines[-1])
    return columns


def _count_totals(labels: Texts, columns: list[FileColumn]) -> int:
    named = list(itertools.takewhile(_statistic, reversed(labels[2:])))
    for count in range(min(len(named), 2 * len(_STATISTICS)), 0, -1):
        if count == 1 and labels[-1].upper() in _ALSO_GENES:
            break
        end = len(labels) - count
        if set(labels[end:]).isdisjoint(labels[:end]) and all(
            _is_total(_statistic(labels[row]), columns, row, end) for row in range(end, len(labels))
        ):
            return count
    return 0


def _statistic(label: str) -> str:
    return next((x for x in _STATISTICS if re.fullmatch(f"(?i)({x})( .*|:)?", label)), "")


def _is_total(statistic: str, columns: list[FileColumn], row: int, end: int) -> bool:
    """Say whether all that a row holds is that statistic of the rows before `end`."""
    filled = [column for column in columns if column.known[row] and column.cells[row] != "-"]
    return bool(filled) and all(_holds_statistic(statistic, x, row, end) for x in filled)


def _holds_statistic(statistic: str, column: FileColumn, row: int, end: int) -> bool:
    try:
        values = column.take(np.r_[:end, row]).numbers()
    except InputError:
        return False
    if values is None or len(above := values[:-1][~np.isnan(values[:-1])]) < 2:
        return False
    # A total of rounded values may be a little off, and it is rounded itself.
    decimals = len(re.sub(r"^.*[.,]|^\d+$", "", column.cells[row].lstrip("-")))
    expected = _STATISTICS[statistic](above)
    return bool(np.isclose(expected, values[-1], rtol=1e-3, atol=0.5 * 0.1**decimals).any())
