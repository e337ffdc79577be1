"""Reading what several commands' options name, and saying what was read."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from seqentropy.alignment.rows import Alignment
from seqentropy.errors import OptionError, plural
from seqentropy.io.alignments import stream_alignment
from seqentropy.io.bed import regions_from
from seqentropy.io.sequences import read_sequences
from seqentropy.sequence.background import NAMED_BACKGROUNDS, Background, as_background
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.regions import Regions
from seqentropy.table import Table


def regions_of(typed: tuple[str, ...]) -> Regions:
    return Regions(list(regions_from(typed)) if typed else None)


def background_of(typed: str | None, k: int, alphabet: str) -> Background | None:
    if typed is None:
        return None
    if typed.lower() in NAMED_BACKGROUNDS:
        return as_background(typed.lower(), k)
    if typed != "-" and not Path(typed).exists():
        raise OptionError(f"--background must be uniform, blosum62 or a file, not '{typed}'.")
    return as_background(read_sequences(typed, alphabet=alphabet), k)


def groups_of(
    path: str | None, target: str | None, dialect: dict[str, Any]
) -> dict[str, str | None] | None:
    if path is None and target is not None:
        raise OptionError("--target names a column of the table that --groups gives.")
    if path is None:
        return None
    from seqentropy.io.tables import read_groups

    return read_groups(path, target, **dialect)


def labelled_data(
    file: str, input_format: str, dialect: dict[str, Any], source: dict[str, Any]
) -> Table | Iterator[Alignment]:
    """Read a table, or an alignment if `source` names groups, which are then read into it."""
    from seqentropy.io.tables import read_table

    if source["groups"] is None:
        return read_table(file, **dialect)
    source["groups"] = groups_of(source["groups"], source.pop("target"), dialect)
    return stream_alignment(file, source["alphabet"], input_format)


class Tally:
    """Counts the records that go by, for a summary."""

    def __init__(self) -> None:
        self.records, self.letters = Counter[str](), 0

    def add(self, batch: Batch) -> Batch:
        self.records[batch.alphabet.molecule] += len(batch)
        self.letters += len(batch.letters)
        return batch

    def include(self, other: "Tally") -> None:
        self.records += other.records
        self.letters += other.letters

    def __str__(self) -> str:
        kinds = " and ".join(plural(n, f"{kind} record") for kind, n in self.records.items() if n)
        return f"{kinds}, {plural(self.letters, 'letter')}" if kinds else "no records"


def rows_read(result: Any, molecule: str) -> str:
    """Describe the alignment behind a result."""
    worth = "" if result.effective_rows is None else f" ({result.effective_rows:,.1f} effective)"
    reference = result.numbering.reference
    rows = plural(result.rows, f"{molecule} sequence")
    size = f"{rows}{worth}, {plural(result.numbering.width, 'column')}"
    return size + (f", numbered by {reference}" if reference else "")
