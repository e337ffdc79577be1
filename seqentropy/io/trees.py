"""Saved trees. The format is described in docs/tree-format.md, and every release must open it."""

import dataclasses
import json
import math
from typing import Any

import numpy as np

from seqentropy._support.arrays import text_array
from seqentropy.alignment.genes import Gene, Part
from seqentropy.alphabet import ALPHABETS
from seqentropy.errors import InputError
from seqentropy.gain.dataset import Attribute, Sites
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
    document = {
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

    def laid_out(key: str, value: Any) -> str:
        if key not in ("attributes", "nodes") or not value:
            return json.dumps(value)
        return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"

    return (
        "{\n"
        + ",\n".join(f'  "{key}": {laid_out(key, x)}' for key, x in document.items())
        + "\n}\n"
    )


def _alignment_fields(sites: Sites) -> dict[str, Any]:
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
    with open_text(path) as text:
        try:
            document = json.load(text.stream)
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(
                f"this is not a saved tree, or a damaged one: {error}.", file=text.source
            ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("this is JSON, but no tree that seqentropy saved.", file=text.source)
    if (version := document.get("version")) not in VERSIONS:
        raise InputError(
            f"the tree has format version {version!r}, and this release reads "
            f"versions 1 and 2. If it is newer, upgrade seqentropy.",
            file=text.source,
        )
    try:
        return _tree(document)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"the saved tree is damaged: {fault}.", file=text.source) from None


def _tree(document: dict[str, Any]) -> DecisionTree:
    classes = _names(document["classes"], "the classes")
    attributes = tuple(
        Attribute(
            _names([x["name"]], "the attributes")[0],
            np.empty(0)
            if x["values"] is None
            else text_array(_names(x["values"], "an attribute's values")),
        )
        for x in document["attributes"]
    )
    nodes = [_node(fields, len(classes), attributes) for fields in document["nodes"]]
    _require(bool(nodes), "it has no nodes")
    depths = {0: 0}
    for index, (node, fields) in enumerate(zip(nodes, document["nodes"], strict=True)):
        _require(depths.get(index, MAX_DEPTH + 1) <= MAX_DEPTH, f"node {index} cannot be reached")
        for branch, child in fields["branches"] if node.attribute is not None else ():
            _require(
                child in range(index + 1, len(nodes)) and child not in depths,
                f"node {index} has a wrong child",
            )
            is_nominal = node.threshold is None
            choices = len(attributes[fields["attribute"]].values) if is_nominal else 2
            _require(
                branch in range(choices) and branch not in node.children,
                f"node {index} has a wrong branch",
            )
            node.children[int(branch)], depths[child] = nodes[child], depths[index] + 1
    return DecisionTree(
        str(document["target"]), classes, attributes, nodes[0], _sites(document["alignment"])
    )


def _node(fields: dict[str, Any], classes: int, attributes: tuple[Attribute, ...]) -> Node:
    node = Node(
        np.array(fields["counts"], np.float64), fields.get("attribute"), fields.get("threshold")
    )
    is_weight = (
        node.counts.shape == (classes,) and node.counts.min() >= 0 and 0 < node.weight < math.inf
    )
    _require(is_weight, "a node's counts do not fit the classes")
    if node.attribute is not None or "branches" in fields:
        _require(
            node.attribute in range(len(attributes)) and fields["branches"], "a node has no test"
        )
        is_numeric = attributes[fields["attribute"]].is_numeric
        _require(
            math.isfinite(fields["threshold"]) if is_numeric else node.threshold is None,
            "a threshold is wrong",
        )
    return node


def _sites(fields: dict[str, Any] | None) -> Sites | None:
    if fields is None:
        return None
    first, last = map(int, fields["extent"])
    _require(
        ALPHABETS.get(fields["alphabet"]) and isinstance(fields["reference"], str | None),
        "its alignment is wrong",
    )
    return Sites(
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
    _require(
        isinstance(items, list) and all(isinstance(x, str) for x in items), f"{what} are not text"
    )
    return tuple(items)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
