"""Adding a result to axes that may hold others already."""

from collections import Counter

from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from seqentropy.plot.style import COLOURS, inches_of, shortened


def next_colour(ax: Axes) -> str:
    """Return the first of our colours among those that the axes use least."""
    used = Counter(to_hex(line.get_color()) for line in ax.lines)
    used.update(to_hex(patch.get_edgecolor()) for patch in ax.patches)
    return min(COLOURS, key=lambda colour: used[colour.lower()])


def add_legend(ax: Axes, least: int = 1) -> bool:
    """Put a legend inside the axes if it would have `least` entries, and say whether it has."""
    handles, labels = ax.get_legend_handles_labels()
    if len(labels) < least:
        return False
    inches = 0.9 * inches_of(ax)[0] - 0.4
    seen = Counter[str]()
    entries = []
    for label in labels:
        seen[label] += 1
        text = label.strip().replace(r"\$", "$")
        entries.append(shortened(text if seen[label] == 1 else f"{text} ({seen[label]})", inches))
    ax.legend(handles, entries, loc="best", frameon=True, edgecolor="none", borderaxespad=0.2)
    return True
