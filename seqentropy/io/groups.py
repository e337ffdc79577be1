"""Reading which group each id belongs to."""

from typing import Any

from seqentropy.alignment.groups import ids_and_labels
from seqentropy.io.streams import StrPath
from seqentropy.io.tables import read_table


def read_groups(
    path: StrPath,
    target: str | None = None,
    *,
    id_column: str | None = None,
    nominal: bool = False,
    **options: Any,
) -> dict[str, str | None]:
    """Read a table of ids and their groups.

    For an alignment, `groups` also takes what `read_table` returns, and then finds the column of
    ids by itself.

    Parameters
    ----------
    path
        A text table or a workbook.
    target
        The column of groups. It is needed if there are over two columns, and none is named "group".
    id_column
        The column of ids, by default the first that is not `target`.
    nominal
        Keep the groups exactly as typed, even those that differ only in case.
    **options
        Those of `read_table`.

    Returns
    -------
    dict
        From id to group, or to `None` where the group is missing.

    Examples
    --------
    >>> read_groups("data/synthetic_hosts.tsv")["isolate59"]
    'bird'
    """
    table = read_table(path, **options)
    as_typed = list(table) if nominal else ()
    ids, labels, _ = ids_and_labels(table, target, id_column, as_typed)
    return {name: label for name, label in zip(ids, labels, strict=True) if name}
