"""Which group each row of an alignment belongs to."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from seqentropy._support.arrays import Ints, is_missing
from seqentropy.alignment.reference import name_of
from seqentropy.alignment.rows import Alignment
from seqentropy.errors import InputError, quoted_list, warn

GroupsLike = Iterable[Any]
"""A mapping from id to group, or a group for each row in order."""

MAX_GROUPS = 1_000


class Groups:
    """Matches rows to groups as they go by, and remembers what found no partner."""

    def __init__(self, groups: GroupsLike) -> None:
        if hasattr(groups, "columns"):
            raise InputError(
                "groups maps ids to groups. Of a DataFrame, give df.set_index(ID)[GROUP]."
            )
        self._by_id = hasattr(groups, "items")
        pairs: list[tuple[Any, Hashable]] = list(
            groups.items() if self._by_id else enumerate(groups)  # type: ignore[attr-defined]
        )
        self._keys = [str(key).strip() for key, _ in pairs]
        labels = [None if is_missing(label) else str(label) for _, label in pairs]
        self.names = [label for label in dict.fromkeys(labels) if label is not None]
        if len(self.names) > MAX_GROUPS:
            raise InputError(
                f"There are {len(self.names):,} groups, but at most {MAX_GROUPS:,} can be "
                f"compared. They begin {quoted_list(self.names, 3)}: is that the right column?"
            )
        number = {name: index for index, name in enumerate(self.names)}
        self._group = np.array([*(number.get(x, -1) if x else -1 for x in labels), -1], np.int64)
        self._entry = _entries_by_name(self._keys)
        self._used = np.zeros(len(self._keys) + 1, bool)
        self._rows = self._strays = 0
        self._stray_ids: list[str] = []
        self._source = ""

    def of(self, piece: Alignment) -> Ints:
        """Return each row's group, or -1 for one that has none."""
        if self._by_id:
            entries = np.array(list(map(self._find, piece.titles, piece.ids)), np.int64)
        else:
            entries = np.arange(self._rows, self._rows + len(piece))
            entries[entries >= len(self._keys)] = -1
        groups = self._group[entries]
        self._used[entries] = True
        self._rows += len(piece)
        self._strays += int((groups < 0).sum())
        self._stray_ids += piece.ids[groups < 0][: 5 - len(self._stray_ids)].tolist()
        self._source = piece.source
        return groups

    def _find(self, title: str, row_id: str) -> int:
        entry = self._entry.get(title, self._entry.get(row_id))
        if entry is None:
            return self._entry.get(name_of(row_id), -1)  # each domain of a protein shares its group
        if self._used[entry]:
            raise InputError(f"two rows have the id '{row_id}', so its group is in doubt.")
        self._used[entry] = True
        return entry

    def include(self, other: "Groups") -> None:
        """Add what a copy of these groups saw in later rows."""
        self._used |= other._used
        self._rows += other._rows
        self._strays += other._strays
        self._stray_ids = (self._stray_ids + other._stray_ids)[:5]
        self._source = other._source

    def present(self) -> Ints:
        """Once all rows have gone by, report the unmatched, and return the groups with rows."""
        if not self._by_id and self._rows != len(self._keys):
            raise InputError(f"There are {len(self._keys):,} groups for {self._rows:,} rows.")
        present = np.setdiff1d(self._group[self._used], [-1])
        if len(present) < 2:
            found = (
                f"only the group '{self.names[present[0]]}' has" if len(present) else "no group has"
            )
            strays = f" Rows with no group include {quoted_list(self._stray_ids)}." * bool(
                self._strays
            )
            problem = (
                f"{found} rows, and a comparison needs two. "
                f"The groups' ids are {quoted_list(self._keys, 5)}.{strays}"
            )
            raise InputError(problem, file=self._source)
        if self._strays:
            strays = f"{self._strays:,} of {self._rows:,} rows have no group and are left out"
            warn(f"{strays}, such as {quoted_list(self._stray_ids)}.", file=self._source)
        if unused := [self._keys[index] for index in np.flatnonzero(~self._used[:-1])]:
            warn(f"no row matches the groups' ids {quoted_list(unused, 5)}.", file=self._source)
        return present


def _entries_by_name(keys: list[str]) -> dict[str, int]:
    """A table may hold whole headers. Their first words serve too, where those are unique."""
    entries = {key: index for index, key in enumerate(keys)}
    if len(entries) < len(keys):
        repeated = (key for index, key in enumerate(keys) if entries[key] != index)
        raise InputError(f"The groups list an id more than once: {quoted_list(repeated)}.")
    first_words = {key: key.partition(" ")[0] for key in keys if " " in key}
    times = Counter(first_words.values())
    return {word: entries[key] for key, word in first_words.items() if times[word] == 1} | entries
