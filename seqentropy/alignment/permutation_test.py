"""Whether two groups differ in mean entropy by more than shuffles of their rows do."""

import dataclasses
from typing import Any

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Bools, Bytes, Floats, Ints, c_log_c, divide_or_nan
from seqentropy._support.threads import thread_map
from seqentropy.alignment._counts import states_at
from seqentropy.alignment.intervals import Intervals, positions_in_order
from seqentropy.alignment.sources.column_store import ColumnStore
from seqentropy.alignment.sources.row_source import Rows

MAX_PERMUTATIONS = 1_000_000
_SEED = 0
_CELLS_AT_ONCE = 1 << 20
_TIE = 1e-12


def p_values(rows: Rows, intervals: Intervals, permutations: int) -> Floats:
    """Return (1 + the shuffles whose absolute difference is as great) / (1 + all shuffles)."""
    shuffler = _Shuffler(rows, intervals)
    observed = shuffler.differences(shuffler.in_first_group[None])[:, 0]
    as_great, random = np.ones(len(intervals)), np.random.default_rng(_SEED)
    at_once = min(_CELLS_AT_ONCE // max(len(shuffler.in_first_group), len(intervals)) + 1, 1_000)
    with progress.task("permutations", permutations, "shuffle") as advance:
        for done in range(0, permutations, at_once):
            size = min(at_once, permutations - done)
            labels = random.permuted(np.tile(shuffler.in_first_group, (size, 1)), axis=1)
            as_great += (shuffler.differences(labels) >= observed[:, None] - _TIE).sum(axis=1)
            advance(size)
    return np.where(np.isnan(observed), np.nan, as_great / (permutations + 1))


class _Shuffler:
    """Counts only the sites at which rows differ. No shuffle changes what the others add."""

    def __init__(self, rows: Rows, intervals: Intervals) -> None:
        sites = dataclasses.replace(rows, show_rows=0).all_columns()
        position, order = positions_in_order(rows.info.numbering.coordinates_of(sites.index))
        pooled = sites.counts.plain.sum(axis=1)
        pooled = np.column_stack([pooled[:, :-2], pooled[:, -2:].sum(axis=1)])
        is_uniform = (np.count_nonzero(pooled, axis=1) == 1)[sites.counts.pattern[order]]
        has_residues = (pooled[:, -1] == 0)[sites.counts.pattern[order]]
        self._intervals, self._threads = intervals, rows.selection.threads
        self._position, self._none = position[~is_uniform], rows.states.gap
        self._constant_sites = intervals.sums(position, 1.0 * (is_uniform & has_residues))
        columns, codes = sites.index[order][~is_uniform], np.minimum(rows.states.codes, self._none)
        self._store = ColumnStore(rows, lambda letters: states_at(letters, columns, codes))
        self._commonest = pooled.argmax(axis=1)[sites.counts.pattern[order][~is_uniform]]
        self._c_log_c = c_log_c(np.arange(len(self._store.group) + 1))
        self.in_first_group: Bools = self._store.group == self._store.group[0]

    def differences(self, labels: Bools) -> Floats:
        """Return, by interval and labelling, how far the groups' mean entropies are apart."""
        members = np.ascontiguousarray(labels.T, np.int32)
        sizes = np.array([labels[0].sum(), (~labels[0]).sum()])
        sums = np.zeros((len(self._intervals), 2, 2, len(labels)))
        sums[:, 1] = self._constant_sites[:, None, None] * (sizes * (sizes >= 2))[:, None]
        # Each stripe becomes a count for every site, state and labelling.
        sites = _CELLS_AT_ONCE // max(len(labels) * (self._none + 1) * 2, len(members) // 2) + 1
        stripes = self._store.stripes((sites - 1) * len(members))
        for own in thread_map(lambda x: self._sums(*x, members), stripes, self._threads):
            sums += own
        means = divide_or_nan(sums[:, 0], sums[:, 1])
        return np.asarray(np.abs(means[:, 0] - means[:, 1]))

    def _sums(self, first: int, states: Bytes, members: Any) -> Floats:
        """Return Σ nH and Σ n by interval, group and labelling."""
        from scipy.sparse import csr_array

        sites, kinds = np.arange(len(states)), self._none + 1
        commonest = self._commonest[first : first + len(states)]
        site, row = np.nonzero(states != commonest[:, None])
        cell, shape = site * kinds + states[site, row], (len(sites) * kinds, len(members))
        departures = csr_array((np.ones(len(row), np.int32), (cell, row)), shape)
        in_first = (departures @ members).reshape(len(sites), kinds, -1)
        in_first[sites, commonest] = members[:, 0].sum() - in_first.sum(axis=1)
        totals: Ints = np.bincount(cell, minlength=shape[0]).reshape(len(sites), kinds)
        totals[sites, commonest] = len(members) - totals.sum(axis=1)
        counts = np.stack([in_first, totals[..., None] - in_first], axis=1)[:, :, :-1]
        n = counts.sum(axis=2)
        n_entropy = self._c_log_c[n] - self._c_log_c[counts].sum(axis=2)
        terms = np.stack([n_entropy, n * (n >= 2)], axis=1)
        return self._intervals.sums(self._position[first : first + len(sites)], terms)
