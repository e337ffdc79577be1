"""A decision tree's nodes, and how rows pass through them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats, Ints
from seqentropy.gain.splits import first_best, total_entropy

_CELLS_AT_ONCE = 1 << 22
MAX_DEPTH = 200
EQUAL = 1e-6
"""Weights, gains and probabilities closer than this are equal, as they are to Weka."""


@dataclass(eq=False)
class Node:
    counts: Floats
    """The training rows' weight in each class."""
    attribute: int | None = None
    threshold: float | None = None
    children: dict[int, "Node"] = field(default_factory=dict)
    """By the value's index, or 0 up to a threshold and 1 above. Empty branches are left out."""

    @property
    def weight(self) -> float:
        return float(self.counts.sum())

    @property
    def majority(self) -> int:
        return first_best(self.counts, EQUAL)

    @property
    def errors(self) -> float:
        return self.weight - float(self.counts.max())

    @property
    def entropy(self) -> float:
        """Of the training rows' classes, in bits."""
        return max(0.0, float(total_entropy(self.counts)) / self.weight)

    @property
    def gain(self) -> float:
        """The entropy, less the children's mean entropy weighted by their rows."""
        left = sum(child.weight * child.entropy for child in self.children.values())
        return max(0.0, self.entropy - left / self.weight)

    @property
    def leaves(self) -> int:
        return sum(not node.children for node in self.walk())

    def make_leaf(self) -> None:
        self.attribute, self.threshold, self.children = None, None, {}

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all below it, each before its children."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children.values())


class WeightedRows(NamedTuple):
    """Rows that reach a node. One with an unknown value on the way does so only in part."""

    rows: Ints
    weights: Floats

    def split(
        self, branches: Ints, shares: dict[int, float] | None = None
    ) -> dict[int, "WeightedRows"]:
        """Send each row down its branch, and one with -1 down all: by default, as the rest went."""
        order = np.argsort(branches, kind="stable")
        found, firsts = np.unique(branches[order], return_index=True)
        members = dict(zip(found.tolist(), np.split(order, firsts[1:]), strict=False))
        unknown = members.pop(-1, order[:0])
        if shares is None:
            known = {branch: self.weights[own].sum() for branch, own in members.items()}
            total = sum(known.values())
            shares = {branch: weight / total for branch, weight in known.items()}
        by_branch = {}
        for branch in sorted({*members, *(shares if len(unknown) else ())}):
            own = members.get(branch, order[:0])
            shared = unknown if branch in shares else order[:0]
            parts = self.weights[shared] * shares.get(branch, 0)
            weights = np.concatenate([self.weights[own], parts])
            by_branch[branch] = WeightedRows(self.rows[np.concatenate([own, shared])], weights)
        return by_branch


def branches_of(values: Floats | Ints, threshold: float | None) -> Ints:
    """Return the branch for each code or number, or -1 for an unknown one."""
    if threshold is None:
        return values.astype(np.int64)
    return np.where(np.isnan(values), -1, values > threshold)


def classify(root: Node, columns: dict[int, Floats | Ints], rows: int) -> tuple[Ints, Floats]:
    """Return each row's most likely class and its probability, from the tested attributes."""
    best, probability = np.empty(rows, np.int64), np.empty(rows)
    step = _CELLS_AT_ONCE // len(root.counts) + 1
    for start in range(0, rows, step):
        block = slice(start, start + step)
        shares = _class_shares(root, {i: x[block] for i, x in columns.items()}, len(best[block]))
        best[block] = np.argmax(shares > shares.max(axis=1, keepdims=True) - EQUAL, axis=1)
        probability[block] = shares[np.arange(len(shares)), best[block]]
    return best, probability


def _class_shares(root: Node, columns: dict[int, Floats | Ints], rows: int) -> Floats:
    shares = np.zeros((rows, len(root.counts)))
    pending = [(root, WeightedRows(np.arange(rows), np.ones(rows)))]
    while pending:
        node, reaching = pending.pop()
        by_branch = {-1: reaching}
        if node.attribute is not None:
            branches = branches_of(columns[node.attribute][reaching.rows], node.threshold)
            total = sum(child.weight for child in node.children.values())
            by_branch = reaching.split(
                branches, {b: x.weight / total for b, x in node.children.items()}
            )
        for branch, own in by_branch.items():
            if branch in node.children:
                pending.append((node.children[branch], own))
            else:  # a leaf, or a branch that no training row took
                shares[own.rows] += np.outer(own.weights, node.counts / node.weight)
    return shares
