"""Taking either kind of labelled data: a table with its labels, or an alignment with its groups."""

from typing import Any, TypedDict, Unpack

from seqentropy.alignment.groups import GroupsLike
from seqentropy.alignment.reference import Range
from seqentropy.alignment.scan import Reading
from seqentropy.errors import InputError, OptionError
from seqentropy.gain.dataset import Dataset, Names, from_table, warn_of_ids
from seqentropy.gain.sites import SiteCounts, count_sites
from seqentropy.table import is_table


class Source(TypedDict, total=False):
    """How labelled data is read: the first three for a table, the rest for an alignment."""

    target: str | None
    nominal: Names
    ignore: Names
    groups: GroupsLike | None
    reference: str | None
    range: Range | None
    keep_end_gaps: bool
    alphabet: str
    threads: int | None


def labelled(
    data: Any,
    labels: Any,
    *,
    with_rows: bool,
    target: str | None = None,
    nominal: Names = (),
    ignore: Names = (),
    groups: GroupsLike | None = None,
    reference: str | None = None,
    range: Range | None = None,
    keep_end_gaps: bool = False,
    alphabet: str = "auto",
    threads: int | None = None,
) -> Dataset | SiteCounts:
    """An alignment is only counted, in one pass, unless its rows are asked for."""
    if is_table(data):
        if groups is not None or reference or range or keep_end_gaps:
            raise OptionError(
                "`reference`, `range` and `keep_end_gaps` are for an alignment, with `groups`."
            )
        dataset = from_table(data, labels, target, nominal, ignore)
        warn_of_ids(dataset)
        return dataset
    if nominal or ignore:
        raise OptionError("`nominal` and `ignore` are for a table, not an alignment.")
    if groups is None and labels is None:
        raise InputError("Give a table with its labels, or an alignment with its groups.")
    reading = Reading(
        reference, range=range, keep_end_gaps=keep_end_gaps, alphabet=alphabet, threads=threads
    )
    return count_sites(data, labels if groups is None else groups, reading, with_rows=with_rows)


def rows_of(found: Dataset | SiteCounts) -> Dataset:
    dataset = found if isinstance(found, Dataset) else found.varying
    assert dataset is not None, "the rows were not asked for"
    return dataset


def labelled_rows(data: Any, labels: Any, **source: Unpack[Source]) -> Dataset:
    return rows_of(labelled(data, labels, with_rows=True, **source))
