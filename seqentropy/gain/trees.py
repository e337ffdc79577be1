"""Decision trees: fitting, reading, applying and testing them."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy._support.numerals import format_number
from seqentropy.alignment.sites import AlignmentInfo
from seqentropy.errors import InputError, OptionError, errors_in_file, require_whole
from seqentropy.gain.dataset import Attribute, Dataset, SiteLayout
from seqentropy.gain.growing import Grower, Training, TreeOptions, values_of
from seqentropy.gain.labelled import DatasetOptions, labelled_rows
from seqentropy.gain.nodes import EQUAL, Node, classify
from seqentropy.gain.pruning import Pruner, collapse
from seqentropy.gain.site_queries import values_at_sites
from seqentropy.gain.table_queries import values_in_table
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


class FitOptions(DatasetOptions, total=False):
    """The keywords of `DecisionTree.fit`."""

    algorithm: str
    criterion: str | None
    prune: bool
    confidence: float
    min_cases: int


@dataclass(frozen=True, eq=False, repr=False)
class DecisionTree:
    """A rule that gives rows their class. `str` shows it in Weka's indented form.

    `seqentropy.write` writes that text or, to a name that ends in .json, the saved tree.

    Examples
    --------
    >>> tree = DecisionTree.fit({"dose": [1, 2, 3, 7, 8, 9]}, ["a", "a", "a", "b", "b", "b"])
    >>> print(tree)
    dose <= 3: a (3.0)
    dose > 3: b (3.0)
    """

    formats: ClassVar[tuple[str, ...]] = ("text", "tree")

    target: str
    classes: tuple[str, ...]
    attributes: tuple[Attribute, ...]
    """Those that the tree tests. A numeric one has no values."""
    root: Node
    sites: SiteLayout | None = None
    labels: tuple[Any, ...] = ()
    """The classes as a caller gave them, if not as text. They are not saved."""
    validation: Validation | None = None
    """The accuracy of cross-validation, if `fit` was given `folds`. It is not saved."""
    info: AlignmentInfo | None = None
    """For an alignment, what was counted. It is not saved."""
    shows_entropy: bool = False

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
        folds: int | None = None,
        **source: Unpack[DatasetOptions],
    ) -> "DecisionTree":
        """Learn a tree from a table or an alignment.

        Parameters
        ----------
        data, labels, **source
            As for `attribute_gains`.
        algorithm
            "c4.5", with thresholds, missing values and pruning, or "id3", with none of them.
        criterion
            "ratio", "gain" or "gini". By default gain ratio for C4.5, and gain for ID3.
        prune, confidence
            Whether to prune, and the confidence level for that. A lower one prunes more.
        min_cases
            A test needs two branches with at least this many rows.
        folds
            Also cross-validate, as `cross_validate` does, and keep that as `validation`.

        Returns
        -------
        DecisionTree
            Learned from all the rows that have a label.

        Examples
        --------
        >>> tree = DecisionTree.fit({"x": list("ppppqqqq")}, list("aaaabbbb"), folds=4)
        >>> tree.leaves, tree.validation.accuracy
        (2, array([1.]))
        """
        options = TreeOptions(algorithm, criterion, prune, confidence, min_cases)
        dataset = labelled_rows(data, labels, source)
        validation = None if folds is None else _cross_validate(dataset, options, folds)
        root = _learn(dataset, options)
        return cls(
            target=dataset.target,
            classes=tuple(dataset.classes),
            attributes=_keep_tested(root, dataset.attributes),
            root=root,
            sites=dataset.sites,
            labels=dataset.originals,
            validation=validation,
            info=dataset.info,
        )

    def predict(self, data: Any) -> Predictions:
        """Give each row of a table or an alignment its most likely class.

        Where a value is missing, or was never seen in training, the branches are averaged.

        Parameters
        ----------
        data
            A table with the columns that the tree tests, or an alignment numbered as in training.

        Returns
        -------
        Predictions
            The class of each row, and its probability.

        Examples
        --------
        >>> tree = DecisionTree.fit({"dose": [1, 2, 3, 7, 8, 9]}, list("aaabbb"))
        >>> tree.predict({"dose": [2.5, 100]}).predicted
        array(['a', 'b'], dtype=object)
        """
        if self.sites is None and not is_table(data):
            raise InputError("The tree was trained on a table, and cannot take an alignment.")
        if self.sites is not None and is_table(data):
            raise InputError("The tree was trained on an alignment, and cannot take a table.")
        ids, columns = (
            values_in_table(data, self.attributes)
            if self.sites is None
            else values_at_sites(data, self.attributes, self.sites)
        )
        best, probability = classify(self.root, dict(enumerate(columns)), len(ids))
        classes = np.array(self.labels) if self.labels else text_array(self.classes)
        return Predictions(ids, classes[best], probability)

    def with_entropy(self) -> "DecisionTree":
        """Add each node's entropy and each split's gain, in bits, to the tree's text.

        Returns
        -------
        DecisionTree
            The same tree, which prints and writes with those numbers.

        Examples
        --------
        >>> print(DecisionTree.fit({"x": list("ppqq")}, list("aabb")).with_entropy())
        all rows [entropy 1.000, gain 1.000]
        x = p: a (2.0) [entropy 0.000]
        x = q: b (2.0) [entropy 0.000]
        """
        return dataclasses.replace(self, shows_entropy=True)

    @property
    def rows(self) -> int:
        """The number of training rows."""
        return round(self.root.weight)

    @property
    def leaves(self) -> int:
        """The number of leaves."""
        return self.root.leaves

    def __str__(self) -> str:
        def ending(node: Node) -> str:
            leaf = "" if node.children else f": {self.classes[node.majority]} ({leaf_counts(node)})"
            if not self.shows_entropy:
                return leaf
            gain = f", gain {node.gain:.3f}" if node.children else ""
            return f"{leaf} [entropy {node.entropy:.3f}{gain}]"

        def lines(node: Node, indent: str) -> Iterator[str]:
            for name, relation, value, child in branches(self, node):
                yield f"{indent}{name} {relation} {value}{ending(child)}"
                yield from lines(child, f"{indent}|   ")

        top = [f"all rows{ending(self.root)}"] if self.shows_entropy else []
        text = "\n".join(" ".join(line.splitlines()) for line in [*top, *lines(self.root, "")])
        return text or ending(self.root)

    def __repr__(self) -> str:
        return f"<DecisionTree for '{self.target}': {self.leaves:,} leaves>"


def cross_validate(
    data: Any, labels: Any = None, *, folds: int = 10, **options: Unpack[FitOptions]
) -> Validation:
    """Estimate how well a tree does on rows that it has not seen.

    Parameters
    ----------
    data, labels, **options
        As for `DecisionTree.fit`.
    folds
        Row `i` is tested on a tree that was learned without the rows of fold ``i % folds``.

    Returns
    -------
    Validation
        One row, with the number and the share of right answers.

    Examples
    --------
    >>> cross_validate({"x": list("ppppqqqq")}, list("aaaabbbb"), folds=4).correct
    array([8])
    """
    validation = DecisionTree.fit(data, labels, folds=folds, **options).validation
    if validation is None:
        raise OptionError("`folds` must be a whole number, not None.")
    return validation


def _cross_validate(dataset: Dataset, options: TreeOptions, folds: int) -> Validation:
    folds = require_whole("folds", folds, 2, len(dataset))
    rows, correct = np.arange(len(dataset)), 0
    for fold in progress.tracked(range(folds), "folds", folds, "fold"):
        root, tested = _learn(dataset.take(rows % folds != fold), options), rows[fold::folds]
        used = {node.attribute for node in root.walk() if node.attribute is not None}
        columns = {attribute: values_of(dataset, attribute, tested) for attribute in used}
        correct += np.sum(classify(root, columns, len(tested))[0] == dataset.labels[tested])
    return Validation(np.array([len(rows)]), np.array([correct]), np.array([correct / len(rows)]))


def _learn(dataset: Dataset, options: TreeOptions) -> Node:
    training = Training(dataset)
    with errors_in_file(dataset.source):
        root = Grower(training, options).grow(training.all_rows)
    if options.algorithm == "id3":
        return root
    collapse(root)
    if not options.prune:
        return root
    return Pruner(training, options.confidence).prune(root, training.all_rows)


def _keep_tested(root: Node, attributes: list[Attribute]) -> tuple[Attribute, ...]:
    """Return the attributes that a tree tests, and renumber its nodes to point at those."""
    numbers: dict[int, int] = {}
    for node in root.walk():
        if node.attribute is not None:
            node.attribute = numbers.setdefault(node.attribute, len(numbers))
    tested = (attributes[index] for index in numbers)
    return tuple(x._replace(values=x.values[:0]) if x.is_numeric else x for x in tested)


def branches(tree: DecisionTree, node: Node) -> Iterator[Branch]:
    """Yield the tests on the way to each of a node's children."""
    for branch, child in node.children.items():
        name, values = tree.attributes[node.attribute or 0]
        if node.threshold is None:
            yield Branch(name, "=", values[branch], child)
        else:
            yield Branch(name, ">" if branch else "<=", format_number(node.threshold), child)


def leaf_counts(leaf: Node) -> str:
    """Write a leaf's training rows and its errors as Weka does, which rounds a half upward."""
    wrong = f"/{round(leaf.errors + 1e-9, 2)}" if leaf.errors > EQUAL else ""
    return f"{round(leaf.weight + 1e-9, 2)}{wrong}"
