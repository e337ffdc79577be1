"""A decision tree, drawn from left to right so that each leaf has a line of its own."""

import itertools
import re
from dataclasses import dataclass
from typing import Unpack

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from seqentropy.errors import plural
from seqentropy.gain.nodes import Node
from seqentropy.gain.trees import DecisionTree, branches, leaf_counts
from seqentropy.plot.figure_options import FigureOptions, requested_inches, too_small
from seqentropy.plot.style import (
    COLOURS,
    GREY,
    SMALL,
    SMALLEST,
    TITLE,
    Page,
    cleared_size,
    escaped,
    figure_of,
    styled,
    text_inches,
    title_text,
    wrapped,
)

MOST_LINES = 80
MOST_LEVELS = 10
_LINE, _MARGIN, _PAD, _ELBOW, _TITLE_LINE, _KEY_LINE = 0.27, 0.1, 0.05, 0.08, 0.16, 0.13
"""In inches."""
_KEY = "Entropy (H) and gain are in bits. A leaf gives its class (rows/errors)."


@dataclass
class _Box:
    lines: list[str]
    test: str
    """The test on the way to it."""
    colour: str | None
    depth: int
    children: "list[_Box]"
    y: float


@dataclass
class _Layout:
    """Distances are in inches, for type of the usual size."""

    boxes: list[_Box]
    lefts: list[float]
    """By depth: where the boxes begin."""
    forks: list[float]
    """By depth: where the branches part."""
    width: float
    height: float


@styled
def tree(
    model: DecisionTree, *, ax: Axes | None = None, **options: Unpack[FigureOptions]
) -> Figure:
    """Draw a decision tree, with each node's entropy and each split's gain in bits.

    A leaf gives its class, its training rows and the errors among those. A tree is cut at the
    depth that leaves at most 80 ends and fits the size. A cut branch gives its number of leaves.

    Parameters
    ----------
    model
        The tree.
    ax
        Axes to draw on, instead of a new figure.
    **options
        `title`, `font` and `size`: see `FigureOptions`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import seqentropy as se
    >>> model = se.DecisionTree.fit(se.read_table("data/tennis.csv"), target="play")
    >>> se.write(tree(model, size="double"), "tennis.pdf")
    """
    groups = f"{plural(len(model.classes), 'group')} of sequences"
    default = f"Decision tree for {groups if model.sites else escaped(model.target, 30)}"
    room = requested_inches(options) if ax is None else cleared_size(ax)
    for levels in range(_most_levels(model.root), 0, -1):
        layout = _layout(model, levels)
        width = room[0] or max(layout.width, 3.4)
        title = title_text(default, options, width - 2 * _MARGIN)
        top = _MARGIN + _TITLE_LINE * len(title.splitlines())
        key = wrapped(_KEY, width - 2 * _MARGIN, SMALLEST)
        bottom = _KEY_LINE * len(key.splitlines())
        height = room[1] or top + bottom + layout.height * min(1, width / layout.width)
        scale = min(1, width / layout.width, (height - top - bottom) / layout.height)
        if SMALL * scale >= SMALLEST:
            break
    else:
        if ax is None:
            raise too_small(width, height, "the tree's first split does not fit")
    ax = ax or Page((width, height)).add_axes((0, 0, 1, 1))
    per_inch = layout.height / max(height - top - bottom, _LINE)
    ax.set(xlim=(0, layout.width), ylim=(layout.height + bottom * per_inch, -top * per_inch))
    ax.set_axis_off()
    ax.text(_MARGIN / width, 1 - 0.06 / height, title, size=TITLE, va="top", transform=ax.transAxes)
    ax.text(_MARGIN / width, 0.06 / height, key, size=SMALLEST, va="bottom", transform=ax.transAxes)
    _draw(ax, layout, max(SMALL * scale, SMALLEST))
    return figure_of(ax)


def _draw(ax: Axes, layout: _Layout, points: float) -> None:
    for box in layout.boxes:
        left, fork = layout.lefts[box.depth] + _PAD, layout.forks[box.depth]
        tint = [0.78 + 0.22 * x for x in to_rgba(box.colour or "white")[:3]]
        frame = {"boxstyle": "round,pad=0.35", "fc": tint, "ec": box.colour or GREY, "lw": 0.7}
        ax.text(left, box.y, "\n".join(box.lines), size=points, va="center", bbox=frame)
        for child in box.children:
            xs = [left, fork, fork, layout.lefts[child.depth] + _PAD]
            ax.plot(xs, [box.y, box.y, child.y, child.y], color=GREY, linewidth=0.6, zorder=0)
            ax.text(fork + 0.05, child.y - 0.015, child.test, size=points, va="bottom")


def _layout(model: DecisionTree, levels: int) -> _Layout:
    def width_of(box: _Box) -> float:
        return max(map(text_inches, box.lines)) + 2 * _PAD

    boxes, lefts, forks = _boxes(model, levels), [], [_MARGIN]
    for depth in range(1 + max(box.depth for box in boxes)):
        level = [box for box in boxes if box.depth == depth]
        lefts.append(forks[-1] + max(text_inches(x.test) + 0.13 if x.test else 0 for x in level))
        forks.append(lefts[-1] + max(width_of(x) if x.children else 0 for x in level) + _ELBOW)
    width = max(lefts[box.depth] + width_of(box) for box in boxes) + _MARGIN
    return _Layout(boxes, lefts, forks[1:], width, max(box.y for box in boxes) + _LINE)


def _boxes(model: DecisionTree, levels: int) -> list[_Box]:
    boxes, next_line = [], (_LINE * (0.7 + line) for line in itertools.count())

    def place(node: Node, test: str, depth: int) -> _Box:
        below = list(branches(model, node)) if depth < levels else []
        children = [
            place(child, f"{relation.replace('<=', '≤')} {escaped(value, 24)}", depth + 1)
            for _, relation, value, child in below[:MOST_LINES]
        ]
        if len(below) > MOST_LINES:
            rest = f"{len(below) - MOST_LINES:,} more values"
            children.append(_Box([rest], "", None, depth + 1, [], next(next_line)))
            boxes.append(children[-1])
        entropy, colour = f"H = {node.entropy:.3f}", None
        if children:
            name = ("site " if model.sites else "") + escaped(below[0].attribute, 40)
            lines = [name, entropy, f"gain = {node.gain:.3f}"]
        elif node.children:
            lines = [f"… {node.leaves:,} leaves, {entropy}"]
        else:
            rows = re.sub(r"\.0\b", "", leaf_counts(node))
            lines = [f"{escaped(model.classes[node.majority], 28)} ({rows}), {entropy}"]
            colour = COLOURS[node.majority % len(COLOURS)]
        y = (children[0].y + children[-1].y) / 2 if children else next(next_line)
        boxes.append(_Box(lines, test, colour, depth, children, y))
        return boxes[-1]

    place(model.root, "", 0)
    return boxes


def _most_levels(root: Node) -> int:
    level, ended = [root], 0
    for depth in range(MOST_LEVELS):
        ended += sum(not node.children for node in level)
        level = [child for node in level for child in node.children.values()]
        if not level or ended + len(level) > MOST_LINES:
            return max(depth, 1)
    return MOST_LEVELS
