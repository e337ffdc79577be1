"""C4.5's pruning: a subtree must beat a pessimistic estimate of what a leaf would get wrong."""

import math
from statistics import NormalDist

import numpy as np

from seqentropy.gain.growing import Training
from seqentropy.gain.nodes import EQUAL, Node, WeightedRows

_SLACK = 0.1 + EQUAL


def collapse(node: Node) -> None:
    """Turn into a leaf each subtree that makes no fewer errors in training than one would."""
    if sum(leaf.errors for leaf in node.walk() if not leaf.children) >= node.errors - 1e-3:
        node.make_leaf()
    for child in node.children.values():
        collapse(child)


class Pruner:
    def __init__(self, training: Training, confidence: float) -> None:
        self._training = training
        self._confidence = float(np.float32(confidence))  # as Weka holds it
        self._z = NormalDist().inv_cdf(1 - self._confidence)

    def prune(self, node: Node, reaching: WeightedRows) -> Node:
        """Prune from the leaves up. A node stays, becomes a leaf, or yields to its main child."""
        while node.children:
            for branch, own in self._training.split(node, reaching).items():
                node.children[branch] = self.prune(node.children[branch], own)
            most = max(child.weight for child in node.children.values())
            heaviest = [x for x in node.children.values() if x.weight > most - EQUAL][-1]
            raised = self._with_rows(heaviest, reaching)
            as_tree, as_raised = self._tree_errors(node), self._tree_errors(raised)
            if self._leaf_errors(node) < min(as_tree, as_raised) + _SLACK:
                node.make_leaf()
            elif as_raised < as_tree + _SLACK:
                node = raised
            else:
                break
        return node

    def _with_rows(self, node: Node, reaching: WeightedRows) -> Node:
        """Return a copy of a subtree with other rows sent down it."""
        copy = Node(self._training.counts(reaching), node.attribute, node.threshold)
        if node.children:
            for branch, own in self._training.split(node, reaching).items():
                copy.children[branch] = self._with_rows(
                    node.children.get(branch, Node(node.counts)), own
                )
        return copy

    def _tree_errors(self, node: Node) -> float:
        return sum(self._leaf_errors(leaf) for leaf in node.walk() if not leaf.children)

    def _leaf_errors(self, node: Node) -> float:
        weight, errors = node.weight, node.errors
        return errors + self._added_errors(weight, errors) if weight > EQUAL else 0

    def _added_errors(self, weight: float, errors: float) -> float:
        """Return how many more errors the upper confidence limit allows."""
        if errors < 1:
            none: float = weight * (1 - self._confidence ** (1 / weight))
            return none + errors * (self._added_errors(weight, 1) - none)
        if errors + 0.5 >= weight:
            return max(weight - errors, 0)
        rate, z = (errors + 0.5) / weight, self._z
        spread = math.sqrt(rate * (1 - rate) / weight + z**2 / (4 * weight**2))
        return weight * (rate + z**2 / (2 * weight) + z * spread) / (1 + z**2 / weight) - errors
