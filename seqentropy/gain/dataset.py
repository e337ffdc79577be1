"""Labelled rows as small whole numbers, whether they came from a table or an alignment."""

import dataclasses
import numbers
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy.alignment.genes import Gene
from seqentropy.alignment.sites import AlignmentInfo
from seqentropy.errors import InputError, plural, quoted_list, warn
from seqentropy.table import Names, Table, find_columns
from seqentropy.table.cells import Column, FileColumn, MemoryColumn

MAX_CLASSES = 1_000
_MOST_CODES = 30
"""More distinct numbers than this are measurements, not codes such as chromosomes."""


class Attribute(NamedTuple):
    name: str
    values: Texts | Floats
    """What the codes stand for: texts in order of first appearance, or numbers ascending."""

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype != object


class SiteLayout(NamedTuple):
    """How an alignment's columns were named and read, which another must follow."""

    alphabet: str
    width: int
    reference: str | None
    extent: tuple[int, int]
    """The first and last position."""
    keep_end_gaps: bool
    gene: Gene | None = None
    """The gene whose amino acids are the attributes. The other fields describe the nucleotides."""
    reference_gaps: tuple[int, ...] | None = None
    """If the reference came from a file of its own, the columns in which it has a gap."""


@dataclass(frozen=True, eq=False)
class Dataset:
    attributes: list[Attribute]
    codes: NDArray[np.signedinteger]
    """By attribute and row, with -1 where the value is unknown."""
    target: str
    classes: Texts
    labels: Ints
    source: str = ""
    originals: tuple[Any, ...] = ()
    """The classes as the numbers or booleans that a caller gave."""
    sites: SiteLayout | None = None
    info: AlignmentInfo | None = None

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: NDArray[Any]) -> "Dataset":
        """Keep some rows, and all the values and classes."""
        return dataclasses.replace(self, codes=self.codes[:, rows], labels=self.labels[rows])

    def sorted_by(self, attribute: int) -> tuple[NDArray[np.signedinteger], Ints]:
        """Return the codes and labels of the rows where an attribute is known, in its order."""
        rows = known_in_order(self.codes[attribute])
        return self.codes[attribute, rows], self.labels[rows]


def known_in_order(codes: NDArray[np.signedinteger]) -> Ints:
    """Return the indexes that sort some codes, without those of the unknown values."""
    return np.argsort(codes, kind="stable")[np.count_nonzero(codes < 0) :]


def from_table(
    columns: Any, labels: Any, target: str | None, nominal: Names = (), ignore: Names = ()
) -> Dataset:
    """Take the labels from `labels` or, if that is a name or `None`, from a column."""
    table = Table.of(columns)
    target, labels = (labels, None) if isinstance(labels, str) else (target, labels)
    if labels is None and target is None:
        problem = f"choose the column to explain with `target`: {quoted_list(table.columns, 30)}."
        raise InputError(problem, file=table.source)
    if labels is None:
        target = table.find(str(target))
        given, left_out = table.columns[target], {target}
    else:
        target = str(getattr(labels, "name", None) or "class")
        given, left_out = MemoryColumn(target, labels), set()
    if len(given) != table.rows:
        raise InputError(f"There are {len(given):,} labels for {table.rows:,} rows.")
    as_text = find_columns(table, nominal)
    classes, codes = encode_texts(given.texts() if target in as_text else given.categories())
    _check_labels(classes, codes, target, table.source)
    left_out |= find_columns(table, ignore)
    rows = codes >= 0
    coded = [
        encode_column(name, typed_values(column, name in as_text)[rows])
        for name, column in table.columns.items()
        if name not in left_out
    ]
    if not coded:
        raise InputError(f"no column is left to explain '{target}'.", file=table.source)
    attributes, by_attribute = zip(*coded, strict=True)
    matrix, originals = np.array(by_attribute, np.int32), _originals(given, classes)
    return Dataset(list(attributes), matrix, target, classes, codes[rows], table.source, originals)


def _originals(labels: Column, classes: Texts) -> tuple[Any, ...]:
    if isinstance(labels, FileColumn):
        return ()
    by_text = dict(zip(labels.texts(), labels.items, strict=True))
    given = tuple(by_text[name] for name in classes)
    return given if all(isinstance(label, numbers.Real) for label in given) else ()


def typed_values(column: Column, as_text: bool) -> NDArray[Any]:
    """Return numbers if the column has only those, else text. A slip among numbers is refused."""
    if as_text:
        return column.texts()
    if (measured := column.numbers()) is not None:
        if isinstance(column, FileColumn):
            _warn_of_merged_codes(column, measured)
        return measured
    values = column.categories()
    if isinstance(column, FileColumn) and (problem := column.describe_non_number()):
        distinct = set(values) - {None}
        if len(distinct) > _MOST_CODES or sum("." in x or "," in x for x in distinct) > 1:
            raise InputError(
                f"{problem}. Correct it, list it with `na` if it means 'missing', or name the "
                "column with `nominal` or `ignore`.",
                file=column.source,
            )
        warn(f"{problem}, so all its values are taken as categories.", file=column.source)
    return values


def _warn_of_merged_codes(column: FileColumn, measured: Floats) -> None:
    """Lineages 4.1 and 4.10 are one number. Zero is let be, since rounding writes 0.0 and -0.0."""
    rows = column.known & (measured != 0)
    spelled = dict(zip(column.cells[rows].tolist(), measured[rows].tolist(), strict=True))
    last = {number: cell for cell, number in spelled.items()}
    if len(last) < len(spelled):
        one, other = next((x, last[number]) for x, number in spelled.items() if last[number] != x)
        warn(
            f"{column.place} holds '{one}' and '{other}', which are taken as one number. "
            "If they are codes, name the column with `nominal`.",
            file=column.source,
        )


def encode_column(name: str, values: NDArray[Any]) -> tuple[Attribute, Ints]:
    if values.dtype == object:
        distinct, codes = encode_texts(values)
        return Attribute(name, distinct), codes
    known = ~np.isnan(values)
    codes = np.full(len(values), -1)
    ascending, codes[known] = np.unique(values[known], return_inverse=True)
    return Attribute(name, ascending), codes


def encode_texts(values: Texts) -> tuple[Texts, Ints]:
    distinct = [value for value in dict.fromkeys(values) if value is not None]
    code = {value: index for index, value in enumerate(distinct)} | {None: -1}
    return text_array(distinct), np.fromiter(map(code.__getitem__, values), np.int64, len(values))


def _check_labels(classes: Texts, codes: Ints, target: str, source: str) -> None:
    if len(classes) < 2:
        problem = f"'{target}' needs at least two classes, but holds {quoted_list(classes)}."
        raise InputError(problem, file=source)
    if len(classes) > MAX_CLASSES:
        problem = (
            f"'{target}' has {len(classes):,} classes, such as {quoted_list(classes, 3)}, and the "
            f"limit is {MAX_CLASSES:,}. Is it the right column?"
        )
        raise InputError(problem, file=source)
    if len(classes) > max(_MOST_CODES, len(codes) / 2):
        doubt = f"'{target}' has {len(classes):,} classes in {len(codes):,} rows, so anything will"
        warn(f"{doubt} seem to explain it. A target must be a category.", file=source)
    if missing := int((codes < 0).sum()):
        warn(f"'{target}' is missing in {plural(missing, 'row')}, not learned from.", file=source)


def warn_of_ids(dataset: Dataset) -> None:
    rows = len(dataset)
    unique = [x.name for x in dataset.attributes if not x.is_numeric and len(x.values) == rows]
    if unique and rows > 2:
        doubt = "differs in every row, so its gain is the highest possible and means nothing"
        warn(f"{quoted_list(unique)} {doubt}. Leave it out with `ignore`.", file=dataset.source)
