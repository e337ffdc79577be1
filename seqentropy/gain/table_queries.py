"""A new table's rows, read the way a tree's training rows were."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, Ints
from seqentropy.errors import InputError, quoted_list, warn
from seqentropy.gain.dataset import Attribute, encode_texts
from seqentropy.table import Table
from seqentropy.table.cells import MISSING_MARKS, Column, FileColumn
from seqentropy.table.spellings import normalize_label


def values_in_table(
    columns: Any, attributes: Sequence[Attribute]
) -> tuple[Ints, list[Floats | Ints]]:
    """Return the rows' numbers and each attribute's numbers or codes, with -1 for an unknown."""
    table = Table.of(columns)
    named = {name.casefold(): x for name, x in table.columns.items()} | table.columns
    names = [x.name if x.name in named else x.name.casefold() for x in attributes]
    if absent := [x.name for x, name in zip(attributes, names, strict=True) if name not in named]:
        problem = (
            f"the tree tests {quoted_list(absent)}, but the columns are "
            f"{quoted_list(table.columns, 30)}."
        )
        raise InputError(problem, file=table.source)
    values: list[Floats | Ints] = []
    for attribute, name in zip(attributes, names, strict=True):
        read = _numbers if attribute.is_numeric else _codes
        values.append(read(named[name], attribute, table.source))
    return np.arange(1, table.rows + 1), values


def _numbers(column: Column, attribute: Attribute, source: str) -> Floats:
    if (numbers := column.numbers()) is None:
        problem = column.describe_non_number() or f"'{attribute.name}' holds text"
        raise InputError(f"{problem}, and the tree compares it with a number.", file=source)
    return numbers


def _codes(column: Column, attribute: Attribute, source: str) -> Ints:
    """Find each value among those of training, as it is spelled or else in any case."""
    exact = {value: code for code, value in enumerate(attribute.values)}
    similar = {normalize_label(value): code for value, code in exact.items()}
    distinct, rows = encode_texts(_with_marks_of_training(column, attribute).texts())
    codes = np.array([exact.get(x, similar.get(normalize_label(x), -1)) for x in distinct] + [-1])
    if unseen := list(filter(None, distinct[codes[:-1] < 0])):
        problem = f"'{attribute.name}' holds {quoted_list(unseen, 5)}, unseen in training"
        warn(f"{problem} and so taken as missing.", file=source)
    return codes[rows]


def _with_marks_of_training(column: Column, attribute: Attribute) -> Column:
    """What was a value in training, such as the region NA, is no mark of a missing one."""
    marks = tuple(mark for mark in MISSING_MARKS if mark not in set(attribute.values))
    if isinstance(column, FileColumn) and column.dialect.na is None and marks != MISSING_MARKS:
        return dataclasses.replace(column, dialect=column.dialect._replace(na=marks))
    return column
