"""A decision tree, drawn from left to right so that each leaf has a line of its own."""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from seqentropy.gain.nodes import Node
from seqentropy.gain.trees import DecisionTree
from seqentropy.plot.style import COLOURS, GREY, SMALL, Page, literal, panel, styled, text_inches

MOST_LINES = 80
MOST_LEVELS = 10
_LINE, _MARGIN, _PAD, _ELBOW = 0.23, 0.15, 0.05, 0.1


@dataclass
class _Box:
    text: str
    edge: str
    """The test on the way to it."""
    colour: str | None
    depth: int
    children: "list[_Box]"
    y: float


@styled
def tree(model: DecisionTree, *, ax: Axes | None = None) -> Figure:
    """Draw a tree. Leaves give their class, their training rows and the errors among those.

    A tree too large to read is cut at the depth that leaves at most 80 ends.
    """
    boxes, lines = _boxes(model)
    widths: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for box in boxes:
        edge, inner = widths[box.depth]
        own = text_inches(box.text) + 2 * _PAD if box.children else 0
        widths[box.depth] = [
            max(edge, text_inches(box.edge) + 0.16 if box.edge else 0),
            max(inner, own),
        ]
    lefts, forks, x = [], [], _MARGIN
    for edge, inner in (widths[depth] for depth in range(len(widths))):
        lefts.append(x + edge)
        forks.append(x := x + edge + inner + _ELBOW)
    title = f"{literal(model.target, 30)} (training rows/errors)"
    ends = (lefts[box.depth] + text_inches(box.text) + 2 * _PAD for box in boxes)
    width, height = max(*ends, text_inches(title, 9) + _MARGIN) + _MARGIN, (lines + 2) * _LINE
    figure, ax = panel(ax or Page((width, height)).add_axes((0, 0, 1, 1)), width, height)
    ax.set(xlim=(0, width), ylim=((lines + 0.1) * _LINE, -1.9 * _LINE))
    ax.set_axis_off()
    ax.text(_MARGIN, -1.2 * _LINE, title, size=9, va="center")
    for box in boxes:
        face = to_rgba(box.colour, 0.22) if box.colour else "white"
        frame = {"boxstyle": "round,pad=0.35", "fc": face, "ec": box.colour or GREY, "lw": 0.7}
        ax.text(lefts[box.depth] + _PAD, box.y, box.text, size=SMALL, va="center", bbox=frame)
        for child in box.children:
            fork = forks[box.depth]
            xs = [lefts[box.depth] + _PAD, fork, fork, lefts[child.depth] + 0.015]
            ax.plot(xs, [box.y, box.y, child.y, child.y], color=GREY, linewidth=0.6, zorder=0)
            ax.text(fork + 0.05, child.y - 0.015, child.edge, size=SMALL, va="bottom")
    return figure


def _boxes(model: DecisionTree) -> tuple[list[_Box], int]:
    deepest, boxes, lines = _deepest(model.root), [], itertools.count()

    def place(node: Node, edge: str, depth: int) -> _Box:
        branches = list(model.branches(node)) if depth < deepest else []
        children = [
            place(child, f"{relation.replace('<=', '≤')} {literal(value, 24)}", depth + 1)
            for _, relation, value, child in branches[:MOST_LINES]
        ]
        if len(branches) > MOST_LINES:
            children.append(
                _Box(
                    f"{len(branches) - MOST_LINES:,} more values",
                    "",
                    None,
                    depth + 1,
                    [],
                    next(lines) * _LINE,
                )
            )
            boxes.append(children[-1])
        if children:
            text = ("site " if model.sites else "") + literal(branches[0].attribute, 40)
            colour = None
        elif node.children:
            text, colour = f"… {sum(not below.children for below in node.walk()):,} leaves", None
        else:
            name, rows = model.verdict(node)
            rows = re.sub(r"\.0\b", "", rows)
            text, colour = f"{literal(name, 28)} ({rows})", COLOURS[node.majority % len(COLOURS)]
        y = (children[0].y + children[-1].y) / 2 if children else next(lines) * _LINE
        boxes.append(_Box(text, edge, colour, depth, children, y))
        return boxes[-1]

    place(model.root, "", 0)
    return boxes, next(lines)


def _deepest(root: Node) -> int:
    level, ended = [root], 0
    for depth in range(MOST_LEVELS):
        ended += sum(not node.children for node in level)
        level = [child for node in level for child in node.children.values()]
        if ended + len(level) > MOST_LINES:
            return max(depth, 1)
    return MOST_LEVELS
