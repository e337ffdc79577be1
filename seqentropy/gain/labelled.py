"""Taking either kind of labelled data: a table with its labels, or an alignment with its groups."""

from typing import Any, Unpack

from seqentropy.alignment.alignment_options import GroupOptions, Selection
from seqentropy.errors import InputError, OptionError
from seqentropy.gain.dataset import Dataset, from_table, warn_of_ids
from seqentropy.gain.site_attributes import SiteCounts, count_sites
from seqentropy.table import Names, is_table

_FOR_TABLES_TOO = ("target", "nominal", "ignore", "alphabet", "threads")


class Source(GroupOptions, total=False):
    """How labelled data is read: `GroupOptions` for an alignment, or these for a table.

    Attributes
    ----------
    target
        The column of labels.
    nominal
        The columns of numbers to take as categories.
    ignore
        The columns to leave out.
    """

    ignore: Names


def labelled(
    data: Any, labels: Any, *, with_rows: bool, **source: Unpack[Source]
) -> Dataset | SiteCounts:
    """An alignment is only counted, in one pass, unless its rows are asked for."""
    ignore = source.pop("ignore", ())
    if is_table(data):
        for name, value in source.items():
            if name not in _FOR_TABLES_TOO and not _is_default(name, value):
                raise OptionError(f"`{name}` is for an alignment, with `groups` or `name_field`.")
        dataset = from_table(data, labels, source.get("target"), source.get("nominal", ()), ignore)
        warn_of_ids(dataset)
        return dataset
    if ignore:
        raise OptionError("`ignore` is for a table. For an alignment, use `exclude` or `range`.")
    if source.get("groups") is None:
        source["groups"] = labels
    selection = Selection(**source)  # type: ignore[misc]
    if not selection.has_groups:
        raise InputError("Give a table with its labels, or an alignment with its groups.")
    return count_sites(data, selection, with_rows=with_rows)


def rows_of(found: Dataset | SiteCounts) -> Dataset:
    dataset = found if isinstance(found, Dataset) else found.varying
    assert dataset is not None, "the rows were not asked for"
    return dataset


def labelled_rows(data: Any, labels: Any, **source: Unpack[Source]) -> Dataset:
    return rows_of(labelled(data, labels, with_rows=True, **source))


def _is_default(name: str, value: object) -> bool:
    default = getattr(Selection, name)
    return value is default or (isinstance(value, int | float | tuple) and value == default)
