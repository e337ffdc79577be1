"""Finding rows of totals at the end of a table."""

import itertools
import re
from collections.abc import Callable

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy._support.numerals import is_number
from seqentropy.errors import InputError
from seqentropy.table.cells import Cells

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


def rows_of_totals(labels: Cells, columns: list[Cells]) -> int:
    """Count the last rows that name a statistic, and hold that statistic of the rows above."""
    named = list(itertools.takewhile(bool, map(_statistic, labels.cells[:1:-1])))
    for count in range(min(len(named), 2 * len(_STATISTICS)), 0, -1):
        rows, end = range(len(labels) - count, len(labels)), len(labels) - count
        if count == 1 and labels.cells[-1].upper() in _ALSO_GENES:
            break
        if set(labels.cells[end:]).isdisjoint(labels.cells[:end]) and all(
            _is_total(named[len(labels) - 1 - row], columns, row, end) for row in rows
        ):
            return count
    return 0


def _statistic(label: str) -> str:
    return next((x for x in _STATISTICS if re.fullmatch(f"(?i)({x})( .*|:)?", label)), "")


def _is_total(statistic: str, columns: list[Cells], row: int, end: int) -> bool:
    filled = [column for column in columns if is_number(column.cells[row])]
    if not filled or any(x.known[row] and x.cells[row] != "-" for x in columns if x not in filled):
        return False
    for column in filled:
        try:
            values = column.take(np.r_[:end, row]).numbers()
        except InputError:
            return False
        if values is None or len(above := values[:-1][~np.isnan(values[:-1])]) < 2:
            return False
        # A total of rounded values may be a little off, and it is rounded itself.
        decimals = len(re.sub(r"^.*[.,]|^\d+$", "", column.cells[row].lstrip("-")))
        if not np.isclose(
            _STATISTICS[statistic](above), values[-1], 1e-3, 0.5 * 0.1**decimals
        ).any():
            return False
    return True
