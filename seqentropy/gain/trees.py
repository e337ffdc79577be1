"""Decision trees: fitting, reading, applying and testing them."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy._support.numerals import format_number
from seqentropy.errors import InputError, errors_in_file, require_whole
from seqentropy.gain.dataset import Attribute, Dataset, Sites
from seqentropy.gain.growing import Grower, Training, TreeOptions, values_of
from seqentropy.gain.labelled import Source, labelled_rows
from seqentropy.gain.nodes import EQUAL, Node, class_shares, likeliest
from seqentropy.gain.pruning import Pruner, collapse
from seqentropy.gain.queries import Query, from_alignment, from_columns
from seqentropy.results import Result
from seqentropy.table import is_table


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Result):
    """A row for each row given. A table's are numbered from 1."""

    columns = ("id", "predicted", "probability")

    id: Texts | Ints
    predicted: NDArray[Any]
    probability: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Result):
    """One row: how many rows a tree got right without having seen them."""

    columns = ("rows", "correct", "accuracy")

    rows: Ints
    correct: Ints
    accuracy: Floats


class Branch(NamedTuple):
    attribute: str
    relation: str
    value: str
    node: Node


@dataclass(frozen=True, eq=False, repr=False)
class DecisionTree:
    """A rule that gives rows their class. `str` shows it in Weka's indented form.

    Examples
    --------
    >>> tree = DecisionTree.fit({"dose": [1, 2, 3, 7, 8, 9]}, ["a", "a", "a", "b", "b", "b"])
    >>> print(tree)
    dose <= 3: a (3.0)
    dose > 3: b (3.0)
    >>> tree.predict({"dose": [2.5, 100]}).predicted
    array(['a', 'b'], dtype=object)
    """

    target: str
    classes: tuple[str, ...]
    attributes: tuple[Attribute, ...]
    """Those that the tree tests. A numeric one has no values."""
    root: Node
    sites: Sites | None = None
    labels: tuple[Any, ...] = ()
    """The classes as a caller gave them, if not as text. They are not saved."""

    @classmethod
    def fit(
        cls,
        data: Any,
        labels: Any = None,
        *,
        algorithm: str = "c4.5",
        criterion: str | None = None,
        prune: bool = True,
        confidence: float = 0.25,
        min_cases: int = 2,
        **source: Unpack[Source],
    ) -> "DecisionTree":
        """Learn a tree from a table or an alignment, given as for `attribute_gains`.

        Parameters
        ----------
        algorithm
            "c4.5", with thresholds, missing values and pruning, or "id3", with none of them.
        criterion
            "ratio", "gain" or "gini". By default the algorithm's own.
        confidence
            A lower one prunes more.
        min_cases
            A test needs two branches with so many rows.
        """
        learning = TreeOptions(algorithm, criterion, prune, confidence, min_cases)
        return cls.learned(labelled_rows(data, labels, **source), learning)

    @classmethod
    def learned(cls, dataset: Dataset, learning: TreeOptions) -> "DecisionTree":
        root = _learn(dataset, learning)
        tested = list(dict.fromkeys(x.attribute for x in root.walk() if x.attribute is not None))
        for node in root.walk():
            node.attribute = None if node.attribute is None else tested.index(node.attribute)
        attributes = (dataset.attributes[index] for index in tested)
        bare = tuple(x._replace(values=x.values[:0]) if x.is_numeric else x for x in attributes)
        return cls(
            dataset.target, tuple(dataset.classes), bare, root, dataset.sites, dataset.originals
        )

    def predict(self, data: Any) -> Predictions:
        """Give each row of a table or an alignment its likeliest class.

        Where a value is missing, or was never seen in training, all branches have a say.
        """
        if is_table(data) != (self.sites is None):
            kinds = ("a table", "an alignment")[:: 1 if self.sites is None else -1]
            raise InputError(f"The tree was trained on {kinds[0]}, and cannot take {kinds[1]}.")
        query: Query = (
            from_columns(data, self.attributes)
            if self.sites is None
            else from_alignment(data, self.attributes, self.sites)
        )
        shares = class_shares(self.root, dict(enumerate(query.columns)), len(query.ids))
        best = likeliest(shares)
        classes = np.array(self.labels) if self.labels else text_array(self.classes)
        return Predictions(query.ids, classes[best], shares[np.arange(len(best)), best])

    def branches(self, node: Node) -> Iterator[Branch]:
        """Yield the tests on the way to each of a node's children."""
        for branch, child in node.children.items():
            name, values = self.attributes[node.attribute or 0]
            if node.threshold is None:
                yield Branch(name, "=", values[branch], child)
            else:
                yield Branch(name, ">" if branch else "<=", format_number(node.threshold), child)

    def verdict(self, leaf: Node) -> tuple[str, str]:
        """Return a leaf's class, and its training rows with those that it gets wrong."""
        wrong = f"/{round(leaf.errors + 1e-9, 2)}" if leaf.errors > EQUAL else ""
        return self.classes[leaf.majority], f"{round(leaf.weight + 1e-9, 2)}{wrong}"

    @property
    def leaves(self) -> int:
        return sum(not node.children for node in self.root.walk())

    def __str__(self) -> str:
        def ending(node: Node) -> str:
            return "" if node.children else ": {} ({})".format(*self.verdict(node))

        def lines(node: Node, indent: str) -> Iterator[str]:
            for name, relation, value, child in self.branches(node):
                yield f"{indent}{name} {relation} {value}{ending(child)}"
                yield from lines(child, f"{indent}|   ")

        return "\n".join(" ".join(line.splitlines()) for line in lines(self.root, "")) or ending(
            self.root
        )

    def __repr__(self) -> str:
        return f"<DecisionTree for '{self.target}': {self.leaves:,} leaves>"


def cross_validate(data: Any, labels: Any = None, *, folds: int = 10, **options: Any) -> Validation:
    """Test row `i` on a tree learned without fold ``i % folds``, with the options of `fit`."""
    own = {
        x.name: options.pop(x.name) for x in dataclasses.fields(TreeOptions) if x.name in options
    }
    return validated(labelled_rows(data, labels, **options), TreeOptions(**own), folds)


def validated(dataset: Dataset, learning: TreeOptions, folds: int) -> Validation:
    require_whole("folds", folds, 2, len(dataset))
    rows, correct = np.arange(len(dataset)), 0
    for fold in progress.tracked(range(folds), "folds", folds, "fold"):
        root, tested = _learn(dataset.take(rows % folds != fold), learning), rows[fold::folds]
        used = {node.attribute for node in root.walk() if node.attribute is not None}
        columns = {attribute: values_of(dataset, attribute, tested) for attribute in used}
        correct += np.sum(
            likeliest(class_shares(root, columns, len(tested))) == dataset.labels[tested]
        )
    return Validation(np.array([len(rows)]), np.array([correct]), np.array([correct / len(rows)]))


def _learn(dataset: Dataset, learning: TreeOptions) -> Node:
    training = Training(dataset)
    with errors_in_file(dataset.source):
        root = Grower(training, learning).grow(training.everything)
    if learning.algorithm == "id3":
        return root
    collapse(root)
    return (
        Pruner(training, learning.confidence).prune(root, training.everything)
        if learning.prune
        else root
    )
