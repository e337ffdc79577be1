"""Finding each recording's group in a table of ids."""

import os
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from seqentropy._support.arrays import is_missing
from seqentropy.errors import InputError, OptionError, quoted_list, warn


def match_groups(
    files: Iterable[str], names: Iterable[str], groups: Mapping[Any, Any]
) -> dict[str, str | None]:
    """Return the group of each file, and of each name of a series that has no file."""
    if not hasattr(groups, "items") or hasattr(groups, "columns"):
        raise OptionError("`groups` must be a mapping from id to group, as read_groups returns.")
    by_id = {
        _normalize(str(id)): None if is_missing(group) or group == "" else str(group)
        for id, group in groups.items()
    }
    spellings = {name: [_normalize(name)] for name in names} | {x: _ids_of(x) for x in files}
    found: dict[str, str | None] = {}
    owners: dict[str, str] = {}
    for subject, ids in spellings.items():
        id = next((id for id in ids if id in by_id), None)
        if id is not None and owners.setdefault(id, subject) != subject:
            raise InputError(
                f"The id '{id}' in `groups` fits both '{owners[id]}' and '{subject}'. "
                "Give each file once, and add the folder or suffix that tells their ids apart."
            )
        found[subject] = None if id is None else by_id[id]
    empty = [x for x in dict.fromkeys(by_id.values()) if x and x not in found.values()]
    if empty or not any(found.values()):
        ids = [id for id, group in by_id.items() if group in empty] or list(by_id)
        which = f"the group {quoted_list(empty)}" if empty else "any group"
        raise InputError(
            f"No file is in {which}. "
            f"The ids for it are {quoted_list(ids)}, and the files are {quoted_list(found)}."
        )
    if ungrouped := [subject for subject, group in found.items() if group is None]:
        warn(f"these have no group, and are measured but not compared: {quoted_list(ungrouped)}.")
    return found


def _ids_of(file: str) -> list[str]:
    """Return a file's name with and without its folders and suffixes, the fullest first."""
    path = PurePath(os.path.abspath(file))  # noqa: PTH100 (a link keeps its own name)
    paths = [path, path.with_suffix("")]
    if path.suffix.lower() in (".gz", ".bgz", ".bz2", ".xz", ".zst"):
        paths.append(paths[1].with_suffix(""))
    tails = (PurePath(*x.parts[first:]) for first in range(len(path.parts)) for x in paths)
    return [tail.as_posix() for tail in tails]


def _normalize(id: str) -> str:
    path = os.path.normpath(id.replace("\\", "/"))
    return os.path.abspath(path) if path.startswith("../") else path  # noqa: PTH100
