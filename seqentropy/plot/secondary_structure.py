"""Helices and strands, or the stems of an RNA, from Stockholm's SS_cons line."""

import functools
import re

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from seqentropy._support.arrays import Floats
from seqentropy.alignment.profile import Profile
from seqentropy.alphabet import DNA
from seqentropy.plot.layout import Track
from seqentropy.plot.style import GREY, INK, inches_of

# A dot is a column that was inserted, and does not end what it lies in.
_PROTEIN = {"helix": r"[HGI](\.*[HGI]){2,}", "right": r"E(\.*E)+"}
_RNA = {"right": r"[<(\[{A-Z]+", "left": r"[>)\]}a-z]+"}
_TURN, _ARROWHEAD = 0.075, 0.06


def structure_track(profile: Profile, x: Floats, limits: tuple[float, float]) -> list[Track]:
    """Return a track of the structure, if there is one. `x` places the profile's columns."""
    if not (structure := profile.secondary_structure):
        return []
    line = "".join(structure[column - 1] for column in profile.column.tolist())
    spans = [
        (shape, x[run.start() : run.end()].min() - 0.5, x[run.start() : run.end()].max() + 0.5)
        for shape, pattern in (_RNA if profile.alphabet == DNA else _PROTEIN).items()
        for run in re.finditer(pattern, line)
    ]
    return [Track(0.11, functools.partial(_draw, spans), limits, names=["Structure"])]


def _draw(spans: list[tuple[str, float, float]], ax: Axes) -> None:
    """Draw a coil for a helix, and an arrow for a strand or one side of a stem."""
    low, high = ax.get_xlim()
    per_inch = (high - low) / inches_of(ax)[0]
    ax.set_ylim(-1.1, 1.1)
    arrows, loops = [], [low]
    for shape, left, right in sorted(spans, key=lambda span: span[1]):
        if right <= low or left >= high:
            continue
        loops += [left, np.nan, right]
        if shape == "helix":
            turns = max(round((right - left) / per_inch / _TURN), 1)
            phase = np.linspace(0, 1, 12 * turns + 1)
            coil = 0.8 * np.sin(2 * np.pi * turns * phase)
            ax.plot(left + phase * (right - left), coil, color=INK, lw=0.9)
            continue
        tail, tip = (left, right) if shape == "right" else (right, left)
        neck = tip - np.sign(tip - tail) * min(_ARROWHEAD * per_inch, right - left)
        xs, ys = [tail, neck, neck, tip, neck, neck, tail], [-0.4, -0.4, -1, 0, 1, 0.4, 0.4]
        arrows.append(np.column_stack([xs, ys]))
    ax.add_collection(PolyCollection(arrows, fc=INK, lw=0), autolim=False)
    ax.plot([*loops, high], np.zeros(len(loops) + 1), color=GREY, lw=0.5, zorder=0)
