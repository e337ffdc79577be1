"""Growing a tree by ID3 or C4.5, as Weka's Id3 and J48 do."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bools, Floats, Ints
from seqentropy.errors import (
    InputError,
    quoted_list,
    require_between,
    require_choice,
    require_whole,
)
from seqentropy.gain.dataset import Dataset, known_in_order
from seqentropy.gain.nodes import EQUAL, MAX_DEPTH, Node, WeightedRows, branches_of
from seqentropy.gain.splits import Scores, first_best, impurity_after_cuts, midpoint, score_splits

ALGORITHMS = {"c4.5": "ratio", "id3": "gain"}
"""Each with its own criterion."""
CRITERIA = ("ratio", "gain", "gini")

_CELLS_AT_ONCE = 1 << 21
_MANY_VALUES = 0.3


@dataclass(frozen=True)
class TreeOptions:
    algorithm: str
    criterion: str | None
    prune: bool
    confidence: float
    min_cases: int

    def __post_init__(self) -> None:
        require_choice("algorithm", self.algorithm, ALGORITHMS)
        require_choice("criterion", self.criterion or "gain", CRITERIA)
        require_between("confidence", self.confidence, 1e-6, 0.5)
        require_whole("min_cases", self.min_cases, 1, 10**9)


class Training:
    """A dataset's rows as they pass through a tree that is being built."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.all_rows = WeightedRows(np.arange(len(dataset)), np.ones(len(dataset)))

    def counts(self, reaching: WeightedRows) -> Floats:
        labels, classes = self.dataset.labels[reaching.rows], len(self.dataset.classes)
        return np.bincount(labels, reaching.weights, classes).astype(np.float64)

    def split(self, node: Node, reaching: WeightedRows) -> dict[int, WeightedRows]:
        assert node.attribute is not None
        values = values_of(self.dataset, node.attribute, reaching.rows)
        branches = branches_of(values, node.threshold)
        if branches.max() < 0:  # no row here has a value, so all branches get an equal share
            return reaching.split(branches, {x: 1 / len(node.children) for x in node.children})
        return reaching.split(branches)


def values_of(dataset: Dataset, attribute: int, rows: Ints) -> Floats | Ints:
    """Return some rows' codes or, for a numeric attribute, their numbers."""
    codes, own = dataset.codes[attribute, rows].astype(np.int64), dataset.attributes[attribute]
    return np.asarray(np.append(own.values, np.nan)[codes] if own.is_numeric else codes)


class Grower:
    def __init__(self, training: Training, options: TreeOptions) -> None:
        dataset = training.dataset
        self._training, self._dataset = training, dataset
        self._is_id3 = options.algorithm == "id3"
        self._criterion = options.criterion or ALGORITHMS[options.algorithm]
        self._min_cases = 1 if self._is_id3 else int(options.min_cases)
        if self._is_id3:
            _require_complete_categories(dataset)
        self._numeric = [i for i, x in enumerate(dataset.attributes) if x.is_numeric]
        self._nominal = _nominal_by_size(dataset, self._min_cases)
        self._averaged = _counts_in_the_average(dataset)

    def grow(self, reaching: WeightedRows, depth: int = 0) -> Node:
        node = Node(self._training.counts(reaching))
        if node.errors > EQUAL and node.weight > 2 * self._min_cases - EQUAL:
            node.attribute, node.threshold = self._choose(reaching, node.weight)
        if node.attribute is not None:
            if depth == MAX_DEPTH:
                raise InputError(
                    f"the tree grows deeper than {MAX_DEPTH} levels. Raise `min_cases`."
                )
            for branch, own in self._training.split(node, reaching).items():
                node.children[branch] = self.grow(own, depth + 1)
        return node

    def _choose(self, reaching: WeightedRows, weight: float) -> tuple[int | None, float | None]:
        """Of the tests with at least the average gain, take the one that the criterion prefers."""
        gains, merits = np.full((2, len(self._dataset.attributes)), np.nan)
        midpoints: dict[int, float] = {}
        for values, attributes in self._nominal.items():
            step = _CELLS_AT_ONCE // (len(reaching.rows) + values * len(self._dataset.classes)) + 1
            for some in (attributes[i : i + step] for i in range(0, len(attributes), step)):
                gains[some], merits[some] = self._nominal_tests(some, values, reaching, weight)
        for attribute in self._numeric:
            if test := self._numeric_test(attribute, reaching, weight):
                gains[attribute], merits[attribute], midpoints[attribute] = test
        averaged = gains[~np.isnan(gains) & (self._averaged | self._is_id3)]
        if not len(averaged):
            return None, None
        least = averaged.mean() - 1e-3 if self._criterion == "ratio" and not self._is_id3 else 0
        merits = np.where(gains >= least, merits, 0)
        if merits.max() <= EQUAL:
            return None, None
        chosen = first_best(merits, EQUAL)
        return chosen, self._threshold(chosen, midpoints[chosen]) if chosen in midpoints else None

    def _merit(self, scores: Scores) -> Floats:
        by_criterion = {"ratio": scores.gain_ratio, "gain": scores.gain, "gini": scores.gini_gain}
        return by_criterion[self._criterion]

    def _nominal_tests(
        self, attributes: list[int], values: int, reaching: WeightedRows, weight: float
    ) -> tuple[Floats, Floats]:
        """Return the gain and merit of attributes that each have this many values."""
        shape = len(attributes), values + 1, len(self._dataset.classes)  # value 0 is unknown
        codes = self._dataset.codes[np.ix_(np.array(attributes), reaching.rows)]
        branches = np.arange(len(attributes))[:, None] * shape[1] + 1 + codes
        cells = branches * shape[2] + self._dataset.labels[reaching.rows]
        weights = np.tile(reaching.weights, len(attributes))
        counts = np.bincount(cells.ravel(), weights, math.prod(shape)).reshape(shape)[:, 1:]
        admissible = np.count_nonzero(counts.sum(axis=2) > self._min_cases - EQUAL, axis=1) > 1
        scores = score_splits(counts, weight)
        return np.where(admissible, scores.gain, np.nan), self._merit(scores)

    def _numeric_test(
        self, attribute: int, reaching: WeightedRows, weight: float
    ) -> tuple[float, float, float] | None:
        """Return the gain, merit and midpoint of an attribute's best cut, if it has one."""
        codes, classes = self._dataset.codes[attribute, reaching.rows], len(self._dataset.classes)
        order = known_in_order(codes)
        labels, weights = self._dataset.labels[reaching.rows[order]], reaching.weights[order]
        # Each side needs a tenth of a class's mean weight, from `min_cases` up to 25.
        least = 0.1 * weights.sum() / classes
        least = self._min_cases if least < self._min_cases + EQUAL else min(least, 25)
        if len(order) < 2 * least - EQUAL:
            return None
        values, below = self._dataset.attributes[attribute].values[codes[order]], weights.cumsum()
        low, high = values[:-1], values[1:]
        # Weka's 1e-5 is absolute, and so cannot split p-values or molar concentrations.
        apart = low + 1e-5 * np.minimum(1, np.maximum(np.abs(low), np.abs(high))) < high
        cuts = np.flatnonzero(apart & (np.minimum(below, below[-1] - below)[:-1] > least - EQUAL))
        if not len(cuts):
            return None
        is_gini = self._criterion == "gini"
        impurity = impurity_after_cuts(labels, weights, gini=is_gini)[cuts] / weight
        cut = cuts[first_best(-impurity, EQUAL)]
        sides = labels + classes * (np.arange(len(labels)) > cut)
        scores = score_splits(np.bincount(sides, weights, 2 * classes).reshape(2, classes), weight)
        gain = float(scores.gain) - math.log2(len(cuts)) / weight
        if gain <= EQUAL:
            return None
        # The charge for choosing among cuts lowers the gain and its ratio alike.
        merit = self._merit(scores) * (1 if is_gini else gain / scores.gain)
        return gain, float(merit), midpoint(low[cut], high[cut])

    def _threshold(self, attribute: int, cut: float) -> float:
        """Move a cut down to a value that occurs in training."""
        codes = self._dataset.codes[attribute]
        values = self._dataset.attributes[attribute].values[codes[codes >= 0]]
        return float(values[values <= cut + EQUAL * min(1, abs(cut))].max())


def _nominal_by_size(dataset: Dataset, least: int) -> dict[int, list[int]]:
    """Group attributes by their number of values, so that each group is counted at once.

    One that cannot fill two branches with all the rows never will with fewer, and is left out.
    """
    groups = defaultdict(list)
    for index, attribute in enumerate(dataset.attributes):
        codes = dataset.codes[index]
        if not attribute.is_numeric and np.sum(np.bincount(codes[codes >= 0]) >= least) > 1:
            groups[len(attribute.values)].append(index)
    return groups


def _counts_in_the_average(dataset: Dataset) -> Bools:
    """A table's attribute with very many values gains by chance, unless all are like that."""
    many = _MANY_VALUES * len(dataset) - EQUAL
    modest = np.array([x.is_numeric or len(x.values) < many for x in dataset.attributes], bool)
    return modest if modest.any() and dataset.sites is None else np.ones_like(modest)


def _require_complete_categories(dataset: Dataset) -> None:
    numeric = [attribute.name for attribute in dataset.attributes if attribute.is_numeric]
    codes = zip(dataset.attributes, dataset.codes, strict=True)
    incomplete = [attribute.name for attribute, own in codes if own.min() < 0]
    for found, names in (("numbers", numeric), ("missing values", incomplete)):
        if names:
            raise InputError(
                f"ID3 cannot take the {found} in {quoted_list(names, 3)}. "
                "Use `algorithm='c4.5'`, which can."
            )
