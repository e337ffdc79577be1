"""Decision trees as JSON."""

from collections.abc import Iterable
from typing import BinaryIO

from seqentropy.errors import InputError
from seqentropy.gain.trees import DecisionTree
from seqentropy.io.trees import tree_json


def write_tree(trees: Iterable[DecisionTree], stream: BinaryIO, threads: int | None) -> None:
    tree, *others = trees
    if others:
        raise InputError("A file holds one saved tree. Write each tree to a file of its own.")
    stream.write(tree_json(tree).encode())
