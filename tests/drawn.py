"""Read back what a figure draws."""

import itertools
from typing import NamedTuple

import numpy as np
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from seqentropy.plot.style import BLUE

DPI = 150


class Line(NamedTuple):
    """A line of text. Its outline is in pixels, from the figure's lower left corner."""

    text: str
    points: float
    font: str
    outline: Path

    @property
    def centre(self):
        return self.outline.vertices[:4].mean(axis=0)


def drawn_lines(figure):
    """Render a figure, and return each line of text that reached the renderer."""
    figure.dpi, lines = DPI, []
    renderer = RendererAgg(*np.ceil(figure.bbox.size).astype(int), DPI)

    def note(gc, x, y, text, font, angle, ismath=False, mtext=None):
        width, height, descent = renderer.get_text_width_height_descent(text, font, ismath)
        box = Affine2D().scale(width - 1, height - 1).translate(0.5, 0.5 - descent)
        box.rotate_deg(angle).translate(x, renderer.height - y)
        if text.strip():
            outline = Path.unit_rectangle().transformed(box)
            lines.append(Line(text, font.get_size_in_points(), font.get_family()[0], outline))

    renderer.draw_text = note
    figure.draw(renderer)
    return lines


def drawn_texts(figure):
    return [line.text for line in drawn_lines(figure)]


def text_faults(figure):
    """List the text that is cut off, overprinted or under 6 points. A good figure gives []."""
    lines = drawn_lines(figure)
    if not lines:
        return ["the figure has no text"]
    corners = np.array([line.outline.vertices for line in lines])
    lows, highs = corners.min(axis=1), corners.max(axis=1)
    outside = (lows < -1).any(axis=1) | (highs > figure.bbox.size + 1).any(axis=1)
    faults = [f"{line.text!r} is cut off" for line in itertools.compress(lines, outside)]
    faults += [f"{line.text!r} is {line.points} points" for line in lines if line.points < 6]
    for index, line in enumerate(lines):
        near = ((lows[:index] < highs[index]) & (highs[:index] > lows[index])).all(axis=1)
        faults += [
            f"{line.text!r} overlaps {lines[other].text!r}"
            for other in np.flatnonzero(near)
            if line.outline.intersects_path(lines[other].outline)
        ]
    return faults


def millimetres(figure):
    return tuple((figure.get_size_inches() * 25.4).round(1).tolist())


def letters_beside(figure, name):
    """Read the residues that stand level with each label `name`, from left to right."""
    lines = drawn_lines(figure)
    letters = sorted((x for x in lines if "Mono" in x.font), key=lambda x: x.centre[0])
    levels = sorted((x.centre[1] for x in lines if x.text == name), reverse=True)
    return "".join(x.text for y in levels for x in letters if abs(x.centre[1] - y) < 0.04 * DPI)


def spikes(ax, colour=BLUE):
    """Return the height of each spike of one colour, by its place."""
    return {
        x: round(top, 3)
        for lines in ax.collections
        if isinstance(lines, LineCollection)
        and len(lines.get_segments())
        and to_hex(lines.get_color()[0]) == colour.lower()
        for _, (x, top) in lines.get_segments()
    }


def records(**rows):
    return [SeqRecord(Seq(text), name, description="") for name, text in rows.items()]
