"""A decision tree's nodes, and how rows flow through them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats, Ints
from seqentropy.gain.splits import first_best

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

    def make_leaf(self) -> None:
        self.attribute, self.threshold, self.children = None, None, {}

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all below it, each before its children."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children.values())


class Flow(NamedTuple):
    """Rows that reach a node. One with an unknown value on the way does so only in part."""

    rows: Ints
    weights: Floats

    def split(self, branches: Ints, shares: dict[int, float] | None = None) -> dict[int, "Flow"]:
        """Send each row down its branch, and one with -1 down all: by default, as the rest went."""
        order = np.argsort(branches, kind="stable")
        found, firsts = np.unique(branches[order], return_index=True)
        members = dict(zip(found.tolist(), np.split(order, firsts[1:]), strict=False))
        unknown = members.pop(-1, order[:0])
        if shares is None:
            known = {branch: self.weights[own].sum() for branch, own in members.items()}
            total = sum(known.values())
            shares = {branch: weight / total for branch, weight in known.items()}
        flows = {}
        for branch in sorted({*members, *(shares if len(unknown) else ())}):
            own = members.get(branch, order[:0])
            shared = unknown if branch in shares else order[:0]
            weights = np.concatenate(
                [self.weights[own], self.weights[shared] * shares.get(branch, 0)]
            )
            flows[branch] = Flow(self.rows[np.concatenate([own, shared])], weights)
        return flows


def branches_of(values: Floats | Ints, threshold: float | None) -> Ints:
    """Return the branch for each code or number, or -1 for an unknown one."""
    if threshold is None:
        return values.astype(np.int64)
    return np.where(np.isnan(values), -1, values > threshold)


def class_shares(root: Node, columns: dict[int, Floats | Ints], rows: int) -> Floats:
    """Return each row's probability of each class, given its values of the tested attributes."""
    shares = np.zeros((rows, len(root.counts)))
    pending = [(root, Flow(np.arange(rows), np.ones(rows)))]
    while pending:
        node, flow = pending.pop()
        flows = {-1: flow}
        if node.attribute is not None:
            branches = branches_of(columns[node.attribute][flow.rows], node.threshold)
            total = sum(child.weight for child in node.children.values())
            flows = flow.split(branches, {b: x.weight / total for b, x in node.children.items()})
        for branch, own in flows.items():
            if branch in node.children:
                pending.append((node.children[branch], own))
            else:  # a leaf, or a branch that no training row took
                shares[own.rows] += np.outer(own.weights, node.counts / node.weight)
    return shares


def likeliest(shares: Floats) -> Ints:
    return np.asarray(np.argmax(shares > shares.max(axis=1, keepdims=True) - EQUAL, axis=1))
