"""Taking either kind of labelled data: a table with its labels, or an alignment with its groups."""

from typing import Any

from seqentropy.alignment.alignment_options import GroupOptions, Selection
from seqentropy.errors import InputError, OptionError
from seqentropy.gain.dataset import Dataset, from_table, warn_of_ids
from seqentropy.gain.site_attributes import count_sites
from seqentropy.table import Names, is_table

_FOR_TABLES_TOO = ("target", "nominal", "ignore", "alphabet", "threads")


class DatasetOptions(GroupOptions, total=False):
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


def labelled_rows(data: Any, labels: Any, options: DatasetOptions) -> Dataset:
    """Return a table's rows, or an alignment's at the columns that vary."""
    if is_table(data):
        return table_dataset(data, labels, options)
    dataset = count_sites(data, alignment_selection(labels, options), with_rows=True).varying
    assert dataset is not None
    return dataset


def table_dataset(table: Any, labels: Any, options: DatasetOptions) -> Dataset:
    for name, value in options.items():
        if name not in _FOR_TABLES_TOO and not _is_default(name, value):
            raise OptionError(f"`{name}` is for an alignment, with `groups` or `name_field`.")
    nominal, ignore = options.get("nominal", ()), options.get("ignore", ())
    dataset = from_table(table, labels, options.get("target"), nominal, ignore)
    warn_of_ids(dataset)
    return dataset


def alignment_selection(labels: Any, options: DatasetOptions) -> Selection:
    keywords: dict[str, Any] = {**options}
    if keywords.pop("ignore", ()):
        raise OptionError("`ignore` is for a table. For an alignment, use `exclude` or `range`.")
    if keywords.get("groups") is None:
        keywords["groups"] = labels
    selection = Selection(**keywords)
    if not selection.has_groups:
        raise InputError("Give a table with its labels, or an alignment with its groups.")
    return selection


def _is_default(name: str, value: object) -> bool:
    if not hasattr(Selection, name):
        raise TypeError(f"got an unexpected keyword argument '{name}'")
    default = getattr(Selection, name)
    return value is default or (isinstance(value, int | float | tuple) and value == default)
