"""A new table's rows, read the way a tree's training rows were."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy.errors import InputError, quoted_list, warn
from seqentropy.gain.dataset import Attribute
from seqentropy.table import Table
from seqentropy.table.cells import MISSING_MARKS, Column, FileColumn
from seqentropy.table.spellings import normalize_label


def values_in_table(
    columns: Any, attributes: Sequence[Attribute]
) -> tuple[Ints, list[Floats | Ints]]:
    """Return the rows' numbers and each attribute's numbers or codes, with -1 for an unknown."""
    table = Table.of(columns)
    named = {name.casefold(): x for name, x in table.columns.items()} | table.columns
    found = [named.get(x.name, named.get(x.name.casefold())) for x in attributes]
    if absent := [x.name for x, column in zip(attributes, found, strict=True) if column is None]:
        problem = (
            f"the tree tests {quoted_list(absent)}, but the columns are "
            f"{quoted_list(table.columns, 30)}."
        )
        raise InputError(problem, file=table.source)
    values: list[Floats | Ints] = []
    for attribute, column in zip(attributes, found, strict=True):
        assert column is not None
        if not attribute.is_numeric:
            given = _with_marks_of_training(column, attribute).texts()
            values.append(_coded(_as_in_training(given, attribute), attribute))
            if unseen := dict.fromkeys(filter(None, given[values[-1] < 0])):
                problem = f"'{attribute.name}' holds {quoted_list(unseen, 5)}, unseen in training"
                warn(f"{problem} and so taken as missing.", file=table.source)
        elif (numbers := column.numbers()) is None:
            problem = column.describe_non_number() or f"'{attribute.name}' holds text"
            raise InputError(
                f"{problem}, and the tree compares it with a number.", file=table.source
            )
        else:
            values.append(numbers)
    return np.arange(1, table.rows + 1), values


def _with_marks_of_training(column: Column, attribute: Attribute) -> Column:
    """What was a value in training, such as the region NA, is no mark of a missing one."""
    marks = tuple(mark for mark in MISSING_MARKS if mark not in set(attribute.values))
    if isinstance(column, FileColumn) and column.dialect.na is None and marks != MISSING_MARKS:
        return dataclasses.replace(column, dialect=column.dialect._replace(na=marks))
    return column


def _as_in_training(values: Texts, attribute: Attribute) -> Texts:
    known = {normalize_label(value): value for value in attribute.values} | {
        x: x for x in attribute.values
    }
    spelling = {
        x: known.get(x, known.get(normalize_label(x))) for x in set(values) if x is not None
    }
    return text_array(map(spelling.get, values))


def _coded(values: Texts, attribute: Attribute) -> Ints:
    code = {value: index for index, value in enumerate(attribute.values)}
    return np.array([code.get(value, -1) for value in values], np.int64)
