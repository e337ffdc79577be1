"""Reading the labels that --target and --groups name."""

from collections.abc import Iterator
from typing import Any

from seqentropy.alignment.rows import Alignment
from seqentropy.errors import OptionError
from seqentropy.io.alignments import stream_alignment
from seqentropy.io.tables import read_groups, read_table
from seqentropy.table import Table


def groups_of(
    path: str | None, target: str | None, dialect: dict[str, Any]
) -> dict[str, str | None] | None:
    if path is None and target is not None:
        raise OptionError("--target names a column of the table that --groups gives.")
    if path is None:
        return None
    return read_groups(path, target, **dialect)


def labelled_data(
    file: str, input_format: str, dialect: dict[str, Any], source: dict[str, Any]
) -> Table | Iterator[Alignment]:
    """Read a table, or an alignment if `source` names groups, which are then read into it."""
    if source["groups"] is None:
        return read_table(file, **dialect)
    source["groups"] = groups_of(source["groups"], source.pop("target"), dialect)
    return stream_alignment(file, source["alphabet"], input_format)
