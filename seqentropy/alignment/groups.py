"""Which group each row of an alignment belongs to."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from seqentropy._support.arrays import is_missing
from seqentropy.alignment.alignment_options import Selection
from seqentropy.alignment.dates import are_periods, period_of
from seqentropy.alignment.ids import IdIndex, Match
from seqentropy.alignment.rows import Alignment
from seqentropy.errors import InputError, OptionError, errors_in_file, quoted_list, warn
from seqentropy.table import Names, Table, find_columns
from seqentropy.table.cells import FileColumn

MAX_GROUPS = 1_000
_ROWS_TO_CHOOSE_IDS_BY = 1_000


@dataclass
class GroupMatches:
    """What became of the rows that have gone by."""

    rows: int = 0
    entries: Counter[int] = field(default_factory=Counter)
    """For each entry that a row matched, how many rows have exactly its id."""
    ungrouped: int = 0
    ungrouped_ids: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Grouping:
    """A group for each id, for each row in order, or in a field of each header."""

    labels: Sequence[str | None] = ()
    ids: Sequence[str] | None = None
    index: IdIndex | None = None
    name_field: int | None = None
    by: str | None = None
    header: tuple[str, str] | None = None
    """The names above the ids and groups. If a row has the first for its id, they were data."""

    @classmethod
    def of(cls, selection: Selection, pieces: Iterable[Alignment]) -> "Grouping":
        """`pieces` are read only to choose a table's column of ids."""
        groups, by = selection.groups, selection.by
        if groups is None:
            return cls(name_field=selection.name_field, by=by)
        if hasattr(groups, "columns"):
            return cls._of_table(Table.of(groups), selection, pieces)
        if selection.target is not None or selection.id_column is not None:
            raise OptionError("`target` and `id_column` are for a table as `groups`.")
        if hasattr(groups, "items"):
            pairs = list(groups.items())
            return cls._by_id([str(x).strip() for x, _ in pairs], [x for _, x in pairs], by)
        return cls(_as_groups(groups, by), by=by)

    @classmethod
    def _of_table(
        cls, table: Table, selection: Selection, pieces: Iterable[Alignment]
    ) -> "Grouping":
        ids, labels, header = ids_and_labels(
            table, selection.target, selection.id_column, selection.nominal, pieces
        )
        with errors_in_file(table.source):
            grouping = cls._by_id(ids, labels, selection.by)
        could_be_data = table.source and not selection.by and not "".join(header).isdecimal()
        return replace(grouping, header=header) if could_be_data else grouping

    @classmethod
    def _by_id(cls, ids: list[str], labels: Iterable[Any], by: str | None) -> "Grouping":
        if repeated := _repeated(ids):
            raise InputError(f"the groups list an id more than once: {quoted_list(repeated)}.")
        return cls(_as_groups(labels, by), ids, IdIndex(ids), by=by)

    def group_of(self, title: str, matches: GroupMatches) -> str | None:
        """Return the next row's group, and note it in `matches`."""
        matches.rows += 1
        if self.name_field is not None:
            label = "".join(title.split("|")[self.name_field - 1 : self.name_field]).strip()
            return period_of(label, self.by) if self.by else label.strip("?") or None
        if self.index is None:
            return self.labels[matches.rows - 1] if matches.rows <= len(self.labels) else None
        if not (found := self.index.find(title)):
            return self.header[1] if self.header and title.split()[:1] == [self.header[0]] else None
        match, entry = found
        # Rows may share a name, as a protein's domains do, but not a whole id.
        matches.entries[entry] += match == Match.EXACT
        return self.labels[entry]

    def report(self, matches: GroupMatches, file: str) -> None:
        """Once all rows have gone by, tell of the rows and ids that found no partner."""
        if self.ids is None and self.name_field is None and matches.rows != len(self.labels):
            raise InputError(f"There are {len(self.labels):,} groups for {matches.rows:,} rows.")
        ids, examples = self.ids or (), quoted_list(matches.ungrouped_ids[:5])
        if shared := [ids[entry] for entry, rows in matches.entries.items() if rows > 1]:
            raise InputError(f"two rows have the id '{shared[0]}', so its group is in doubt.")
        if matches.ungrouped == matches.rows:
            raise InputError(f"no row has a group. Rows begin {examples}. {self._origin}")
        if matches.ungrouped:
            ungrouped = f"{matches.ungrouped:,} of {matches.rows:,} rows have no group"
            too_vague = f", or a date too vague for a {self.by}," if self.by else ""
            warn(f"{ungrouped}{too_vague} and are left out, such as {examples}.", file=file)
        if unused := [
            name for entry, name in enumerate(ids) if name and entry not in matches.entries
        ]:
            warn(f"no row matches the groups' ids {quoted_list(unused, 5)}.", file=file)

    def in_order(self, names: Sequence[str]) -> list[str]:
        """Put dates in order of time, and other groups as the table or the rows list them."""
        if are_periods(list(names)):
            return sorted(names)
        listed = dict.fromkeys(itertools.chain(self.labels, names))
        return [name for name in listed if name is not None and name in names]

    @property
    def _origin(self) -> str:
        if self.name_field is not None:
            return f"`name_field` counts the fields between bars, and {self.name_field} has none."
        return f"The groups' ids are {quoted_list(self.ids or (), 5)}."


def _as_groups(labels: Iterable[Any], by: str | None) -> list[str | None]:
    texts = [None if is_missing(label) else str(label) or None for label in labels]
    if by is None:
        return texts
    periods = {date: period_of(date, by) for date in dict.fromkeys(texts) if date}
    if not any(periods.values()):
        raise InputError(f"none of {quoted_list(periods, 3)} is a date that gives a {by}.")
    return [periods[date] if date else None for date in texts]


def _repeated(ids: Sequence[str]) -> list[str]:
    return [name for name, times in Counter(ids).items() if name and times > 1]


def ids_and_labels(
    table: Table,
    target: str | None,
    id_column: str | None,
    nominal: Names,
    pieces: Iterable[Alignment] | None = None,
) -> tuple[list[str], Iterable[str | None], tuple[str, str]]:
    """Return a table's ids, its groups, and the names of those two columns.

    By default the ids are the column that best matches the rows of `pieces`, or else the first.
    """
    if len(table) < 2:
        problem = f"groups need their ids. The columns are {quoted_list(table)}."
        raise InputError(problem, file=table.source)
    id_column = None if id_column is None else table.find(id_column)
    target = _default_target(table, id_column) if target is None else table.find(target)
    if id_column is None:
        others = [name for name in table if name != target]
        id_column = others[0] if pieces is None else _best_id_column(table, others, pieces)
    ids = _ids_in(table, id_column)
    if repeated := _repeated(ids):
        raise InputError(
            f"the ids in the column '{id_column}' must differ, but these occur more than once: "
            f"{quoted_list(repeated)}. Correct them, or choose another with `id_column`.",
            file=table.source,
        )
    target = target or next(name for name in table if name != id_column)
    is_as_typed = target in find_columns(table, nominal)
    labels = table.columns[target]
    return ids, labels.texts() if is_as_typed else labels.categories(), (id_column, target)


def _default_target(table: Table, id_column: str | None) -> str | None:
    """A wide table's groups are in its column `group`. Of two columns, the ids decide."""
    if len(table) == 2:
        return None
    named = [name for name in table if name.casefold() == "group" and name != id_column]
    if len(named) != 1:
        problem = f"choose the groups with `target`. The columns are {quoted_list(table, 30)}."
        raise InputError(problem, file=table.source)
    return named[0]


def _ids_in(table: Table, name: str) -> list[str]:
    """Return a column as ids. Those are never missing values, even one that is spelled NA."""
    column = table.columns[name]
    cells = column.cells if isinstance(column, FileColumn) else column.texts()
    return [(cell or "").strip().removeprefix(">") for cell in cells]


def _best_id_column(table: Table, names: list[str], pieces: Iterable[Alignment]) -> str:
    """Read rows until only one column has matched any, or until there are enough to vote."""
    if len(names) == 1:
        return names[0]
    indexes = {name: IdIndex(_ids_in(table, name)) for name in names}
    # A value has one vote however many rows it matches, or a column of hosts could win.
    matched: dict[str, dict[int, str]] = {name: {} for name in names}
    for rows, (title, is_last) in enumerate(_titles(pieces), 1):
        for name, index in indexes.items():
            if found := index.find(title):
                matched[name].setdefault(found[1], title)
        in_the_running = sum(map(bool, matched.values()))
        if in_the_running and (rows >= _ROWS_TO_CHOOSE_IDS_BY or (is_last and in_the_running == 1)):
            break
    best = max(names, key=lambda name: len(matched[name]))
    tied = [name for name in names if len(matched[name]) == len(matched[best]) > 0]
    tied = [name for name in tied if not _repeated(_ids_in(table, name))] or [best]
    if any(matched[name] != matched[tied[0]] for name in tied):
        problem = f"any of the columns {quoted_list(tied)} could hold the ids. Use `id_column`."
        raise InputError(problem, file=table.source)
    return tied[0]


def _titles(pieces: Iterable[Alignment]) -> Iterator[tuple[str, bool]]:
    """Yield each header, and whether it is the last of its piece."""
    for piece in pieces:
        yield from ((title, row == len(piece)) for row, title in enumerate(piece.titles, 1))
