"""Counting one alignment's files on a cluster, and adding up what comes back."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

import numpy as np

from seqentropy._support.cluster import StrPath, for_each_file
from seqentropy.alignment.counts import Counts
from seqentropy.alignment.rows import Alignment, require_stackable
from seqentropy.alignment.sites import AlignmentInfo
from seqentropy.alignment.sources.row_selection import RowLog
from seqentropy.alignment.sources.row_source import Rows, SitesOf
from seqentropy.alignment.states import States
from seqentropy.errors import OptionError, errors_in_file

_NEEDS_ALL_ROWS = (
    "Weights, `jsd`, `k`, `min_coverage`, `permutations` and groups that are given row by row "
    "need all rows together: with `stack`, leave out `scheduler`."
)
PiecesIn = Callable[[StrPath], Iterator[Alignment]]


class _FileCounts(NamedTuple):
    counts: Counts | None
    """For each of the log's groups, or `None` if the file had no row to count."""
    log: RowLog
    first_rows: Alignment | None


@dataclass(frozen=True, eq=False, kw_only=True)
class _ClusterRows(Rows):
    paths: Sequence[StrPath]
    pieces_in: PiecesIn
    scheduler: str
    first: Alignment

    def replayable(self) -> NoReturn:
        raise OptionError(_NEEDS_ALL_ROWS)

    def count(self, sites_of: SitesOf, states: States) -> tuple[Counts, AlignmentInfo]:
        portable = dataclasses.replace(self, stream=(), cleanup=contextlib.ExitStack())
        job = functools.partial(_count_file, portable, sites_of, states)
        total, shown = None, []
        for part in for_each_file(job, self.paths, self.scheduler):
            groups = _merge_log(self.log, part.log)
            if part.counts is not None:
                total = _added(total, part.counts, groups, len(self.log.group_numbers))
            shown += [part.first_rows] if part.first_rows else []
        self.selector.report(self.log, self.info.file)
        names = self.groups_in_order([] if total is None else np.flatnonzero(total.rows).tolist())
        assert total is not None
        plain = total.plain[:, list(names.values()) or [0]]
        total = Counts(total.pattern, plain, plain, states)
        first_rows = Alignment.joined(shown).take(slice(self.show_rows)) if shown else None
        return total, self.described(total.rows, names, first_rows)


def on_cluster(rows: Rows, paths: Sequence[StrPath], pieces_in: PiecesIn, scheduler: str) -> Rows:
    """Return the same rows, to be counted a file at a time by the workers."""
    grouping = rows.selector.grouping
    if rows.selection.min_coverage or (grouping and grouping.labels and grouping.ids is None):
        raise OptionError(_NEEDS_ALL_ROWS)
    fields = {field.name: getattr(rows, field.name) for field in dataclasses.fields(rows)}
    first = next(pieces_in(paths[0])).take([0])
    return _ClusterRows(
        **fields, paths=paths, pieces_in=pieces_in, scheduler=scheduler, first=first
    )


def _count_file(
    rows: _ClusterRows, sites_of: SitesOf, states: States, path: StrPath
) -> Iterator[_FileCounts]:
    def pieces() -> Iterator[Alignment]:
        for piece in rows.pieces_in(path):
            require_stackable(rows.first, piece)
            yield piece

    log = RowLog()
    with errors_in_file(str(path)):
        own = dataclasses.replace(rows, stream=rows.selector.select(pieces(), log))
        counter, first_rows = own.tally(sites_of, states)
    counts = counter.counts(range(max(counter.groups) + 1)) if counter.groups else None
    yield _FileCounts(counts, log, first_rows)


def _merge_log(log: RowLog, later: RowLog) -> list[int]:
    """Add a later file's log to `log`, and return the numbers that its groups have there."""
    for row in later.candidates.rows:
        assert later.candidates.match is not None
        log.candidates.add(later.candidates.match, row)
    log.candidates.copies += later.candidates.copies
    log.matches.rows += later.matches.rows
    log.matches.entries.update(later.matches.entries)
    log.matches.ungrouped += later.matches.ungrouped
    log.matches.ungrouped_ids += later.matches.ungrouped_ids
    log.exclusions_found |= later.exclusions_found
    log.excluded += later.excluded
    log.remarks |= later.remarks
    numbers = log.group_numbers
    return [numbers.setdefault(name, len(numbers)) for name in later.group_numbers] or [0]


def _added(total: Counts | None, part: Counts, groups: list[int], all_groups: int) -> Counts:
    """Add counts site by site. Each pair of patterns that meets becomes one pattern."""
    before = np.zeros_like(part.pattern) if total is None else total.pattern
    pairs, pattern = np.unique(before * len(part.plain) + part.pattern, return_inverse=True)
    earlier, later = np.divmod(pairs, len(part.plain))
    plain = np.zeros((len(pairs), max(all_groups, 1), part.plain.shape[2]), np.int64)
    plain[:, groups[: part.plain.shape[1]]] = part.plain[later]
    if total is not None:
        plain[:, : total.plain.shape[1]] += total.plain[earlier]
    return Counts(pattern, plain, plain, part.states)
