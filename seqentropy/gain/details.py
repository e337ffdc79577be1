"""Saying in words which values each class has."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Ints, Texts, text_array

_MOST_VALUES = 5
_MOST_CLASSES = 30
_ATTRIBUTES_AT_ONCE = 1_000


def details(counts: Ints, values: Texts, classes: Texts) -> Texts:
    """Spell out counts by attribute, value and class, with each class's commonest values first.

    >>> details(np.array([[[1, 0], [2, 3]]]), text_array("AG"), text_array(["pig", "bird"]))
    array(['pig: G=2, A=1; bird: G=3'], dtype=object)
    """
    starts = range(0, len(counts), _ATTRIBUTES_AT_ONCE)
    blocks = (counts[start : start + _ATTRIBUTES_AT_ONCE, :, :_MOST_CLASSES] for start in starts)
    ending = "; ..." if len(classes) > _MOST_CLASSES else ""
    spelled = (text for block in blocks for text in _spell(block, values, classes))
    return text_array(text + ending if text else None for text in spelled)


def detail_of_rows(
    branches: NDArray[Any], labels: Ints, values: Texts, classes: Texts
) -> str | None:
    """Do the same for one attribute, from each row's value, which is -1 if unknown, and class."""
    shown, width = (branches >= 0) & (labels < _MOST_CLASSES), min(len(classes), _MOST_CLASSES)
    cells = branches[shown].astype(np.int64) * width + labels[shown]
    counts = np.bincount(cells, minlength=len(values) * width).reshape(1, len(values), width)
    text: str | None = details(counts, values, classes)[0]
    return text


def _spell(counts: Ints, values: Texts, classes: Texts) -> Iterator[str]:
    by_class = counts.transpose(0, 2, 1)
    order = np.argsort(-by_class, axis=2, kind="stable")[..., : _MOST_VALUES + 1]
    ranked = np.take_along_axis(by_class, order, axis=2)
    words: list[list[str]] = [[] for _ in counts]
    found = np.nonzero(ranked)
    columns = [column.tolist() for column in (*found, values[order[found]], ranked[found])]
    for attribute, label, rank, value, count in zip(*columns, strict=True):
        opening = ", " if rank else f"; {classes[label]}: "
        words[attribute].append(f"{opening}{value}={count}" if rank < _MOST_VALUES else ", ...")
    return ("".join(own).removeprefix("; ") for own in words)
