"""Saved trees. The format is described in docs/tree-format.md, and every release must open it."""

import dataclasses
import json
import math
from typing import Any

import numpy as np

from seqentropy._support.arrays import text_array
from seqentropy.alignment.genes import Gene, Part
from seqentropy.alphabet import ALPHABETS
from seqentropy.errors import InputError, errors_in_file
from seqentropy.gain.dataset import Attribute, SiteLayout
from seqentropy.gain.nodes import MAX_DEPTH, Node
from seqentropy.gain.trees import DecisionTree
from seqentropy.io.streams import StrPath, open_text
from seqentropy.io.write import write

FORMAT = "seqentropy-tree"
VERSIONS = (1, 2)


def write_tree(tree: DecisionTree, path: StrPath) -> None:
    """Save a tree as JSON, for `read_tree` and the `predict` command.

    Parameters
    ----------
    tree
        From `DecisionTree.fit`.
    path
        The file. It appears whole or not at all.

    Returns
    -------
    None

    Examples
    --------
    >>> import seqentropy as se
    >>> write_tree(se.DecisionTree.fit(se.read_table("data/balls.csv"), "colour"), "tree.json")
    >>> read_tree("tree.json").classes
    ('red', 'green')
    """
    write(tree, path, format="tree")


def tree_json(tree: DecisionTree) -> str:
    number = {node: index for index, node in enumerate(tree.root.walk())}

    def described(node: Node) -> dict[str, Any]:
        fields: dict[str, Any] = {"counts": node.counts.tolist()}
        if node.attribute is not None:
            fields["attribute"] = node.attribute
            fields |= {} if node.threshold is None else {"threshold": node.threshold}
            fields["branches"] = [
                [branch, number[child]] for branch, child in node.children.items()
            ]
        return fields

    alignment = tree.sites and _alignment_fields(tree.sites)
    document: dict[str, Any] = {
        "format": FORMAT,
        "version": 1 if alignment is None or "gene" not in alignment else 2,
        "target": tree.target,
        "classes": tree.classes,
        "alignment": alignment,
        "attributes": [
            {"name": x.name, "values": None if x.is_numeric else x.values.tolist()}
            for x in tree.attributes
        ],
        "nodes": list(map(described, number)),
    }

    lines = []
    for key, value in document.items():
        if key in ("attributes", "nodes") and value:  # one to a line
            text = "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"
        else:
            text = json.dumps(value)
        lines.append(f'  "{key}": {text}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _alignment_fields(sites: SiteLayout) -> dict[str, Any]:
    """Leave out the fields of version 2 where they are not needed, so that 0.1.0 can open it."""
    fields = sites._asdict() | {"gene": sites.gene and dataclasses.asdict(sites.gene)}
    if sites.gene is None and sites.reference_gaps is None:
        del fields["gene"], fields["reference_gaps"]
    return fields


def read_tree(path: StrPath) -> DecisionTree:
    """Open a tree that this release or an earlier one saved.

    Parameters
    ----------
    path
        What `write_tree`, `write` or the `tree` command saved.

    Returns
    -------
    DecisionTree

    Examples
    --------
    >>> import seqentropy as se
    >>> se.write(se.DecisionTree.fit(se.read_table("data/balls.csv"), "colour"), "tree.json")
    >>> read_tree("tree.json").predict({"box": ["left"]}).predicted
    array(['red'], dtype=object)
    """
    with open_text(path) as text, errors_in_file(text.source):
        try:
            document = json.load(text.stream)
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"this is not a saved tree, or a damaged one: {error}.") from None
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError("this is JSON, but no tree that seqentropy saved.")
        if (version := document.get("version")) not in VERSIONS:
            raise InputError(
                f"the tree has format version {version!r}, and this release reads "
                "versions 1 and 2. If it is newer, upgrade seqentropy."
            )
        try:
            return _tree(document)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            fault = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"the saved tree is damaged: {fault}.") from None


def _tree(document: dict[str, Any]) -> DecisionTree:
    classes = _names(document["classes"], "the classes")
    attributes = tuple(map(_attribute, document["attributes"]))
    nodes = [_node(fields, len(classes), attributes) for fields in document["nodes"]]
    _require(nodes, "it has no nodes")
    depths = {0: 0}
    for index, (node, fields) in enumerate(zip(nodes, document["nodes"], strict=True)):
        _require(depths.get(index, math.inf) <= MAX_DEPTH, f"node {index} cannot be reached")
        if node.attribute is None:
            continue
        branches = range(len(attributes[node.attribute].values) if node.threshold is None else 2)
        for branch, child in fields["branches"]:
            is_new_child = child in range(index + 1, len(nodes)) and child not in depths
            _require(is_new_child, f"node {index} has a wrong child")
            is_new_branch = branch in branches and branch not in node.children
            _require(is_new_branch, f"node {index} has a wrong branch")
            node.children[int(branch)], depths[child] = nodes[child], depths[index] + 1
    target, sites = str(document["target"]), _sites(document["alignment"])
    return DecisionTree(target, classes, attributes, nodes[0], sites)


def _attribute(fields: dict[str, Any]) -> Attribute:
    [name] = _names([fields["name"]], "the attributes")
    if fields["values"] is None:
        return Attribute(name, np.empty(0))
    return Attribute(name, text_array(_names(fields["values"], "an attribute's values")))


def _node(fields: dict[str, Any], classes: int, attributes: tuple[Attribute, ...]) -> Node:
    counts = np.array(fields["counts"], np.float64)
    are_weights = counts.shape == (classes,) and counts.min() >= 0 and 0 < counts.sum() < math.inf
    _require(are_weights, "a node's counts do not fit the classes")
    node = Node(counts, fields.get("attribute"), fields.get("threshold"))
    if node.attribute is not None or "branches" in fields:
        has_test = node.attribute in range(len(attributes)) and fields["branches"]
        _require(has_test, "a node has no test")
        is_numeric = attributes[fields["attribute"]].is_numeric
        fits = math.isfinite(fields["threshold"]) if is_numeric else node.threshold is None
        _require(fits, "a threshold is wrong")
    return node


def _sites(fields: dict[str, Any] | None) -> SiteLayout | None:
    if fields is None:
        return None
    first, last = map(int, fields["extent"])
    is_known = ALPHABETS.get(fields["alphabet"])
    _require(is_known and isinstance(fields["reference"], str | None), "its alignment is wrong")
    return SiteLayout(
        fields["alphabet"],
        int(fields["width"]),
        fields["reference"],
        (first, last),
        bool(fields["keep_end_gaps"]),
        fields.get("gene") and _gene(fields["gene"], min(first, last), max(first, last)),
        None if (gaps := fields.get("reference_gaps")) is None else tuple(map(int, gaps)),
    )


def _gene(fields: dict[str, Any], low: int, high: int) -> Gene:
    parts = tuple(
        Part(int(first), int(last), bool(minus)) for first, last, minus in fields["parts"]
    )
    _require(parts and all(low <= x.first <= x.last <= high for x in parts), "its gene is wrong")
    return Gene(
        str(fields["name"]),
        parts,
        int(fields["phase"]),
        fields["genetic_code"] and int(fields["genetic_code"]),
        bool(fields["reads_start_as_m"]),
        tuple((int(codon), str(letter)[0]) for codon, letter in fields["exceptions"]),
    )


def _names(items: Any, what: str) -> tuple[str, ...]:
    are_texts = isinstance(items, list) and all(isinstance(item, str) for item in items)
    _require(are_texts, f"{what} are not text")
    return tuple(items)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
