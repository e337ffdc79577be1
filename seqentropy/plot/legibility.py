"""Checks that a figure's text can be read: that it fits the size, and that the font has it."""

import warnings
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from seqentropy.errors import quoted_list, warn
from seqentropy.plot.figure_options import too_small

_DPI = 200
_SMALLEST_PANEL = 0.3
"""In inches, of the largest panel."""


class _TextRecorder(RendererAgg):
    """Notes where each line of text would be drawn."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(1, round(figure.bbox.height), figure.dpi)  # type: ignore[no-untyped-call]
        self.lines: list[str] = []
        self.boxes: list[Bbox] = []

    def draw_text(  # type: ignore[override]
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, **style: Any
    ) -> None:
        # The boxes of slanted labels overlap although their letters do not.
        if s.strip() and angle % 90 == 0:
            width, height, descent = self.get_text_width_height_descent(s, prop, style["ismath"])  # type: ignore[no-untyped-call]
            place = Affine2D().rotate_deg(angle).translate(x, self.height - y)
            self.lines.append(s)
            box = Bbox.from_bounds(0, -descent, width, height)
            self.boxes.append(Bbox(np.sort(place.transform(box.get_points()), axis=0)).padded(-1))


def warn_of_missing_letters(figure: Figure, font: str | None) -> None:
    """Warn of letters that neither the chosen font nor DejaVu Sans has."""
    letters = dict.fromkeys("".join(text.get_text() for text in figure.findobj(Text)))
    fonts = [get_font(findfont(FontProperties(family=[x]))) for x in (font, "DejaVu Sans") if x]
    missing = [x for x in letters if x != "\n" and not any(y.get_char_index(ord(x)) for y in fonts)]
    if missing:
        warn(
            f"the figure's font lacks {quoted_list(missing)}, and draws a box instead. "
            "Use `font` to name a font that has every letter."
        )


def require_legible(figure: Figure) -> None:
    """Raise an error if any text is cut off or overprinted, or leaves no room for the data."""
    width, height = figure.get_size_inches()
    dpi, figure.dpi = figure.dpi, _DPI
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "constrained_layout not applied")
        try:
            figure.draw(recorder := _TextRecorder(figure))
        except UserWarning as warning:
            if "constrained_layout" not in str(warning):
                raise
            raise too_small(width, height, "its labels leave no room for the data") from None
    if max(min(ax.bbox.size) for ax in figure.axes) < _SMALLEST_PANEL * _DPI:
        raise too_small(width, height, "its labels leave no room for the data")
    corners = np.reshape([box.get_points() for box in recorder.boxes], (-1, 2, 2))
    lows, highs = corners[:, 0], corners[:, 1]
    for index, line in enumerate(recorder.lines):
        if (lows[index] < 0).any() or (highs[index] > figure.bbox.size).any():
            raise too_small(width, height, f"'{line}' would be cut off")
        overlaps = ((lows[:index] < highs[index]) & (highs[:index] > lows[index])).all(axis=1)
        if overlaps.any():
            other = recorder.lines[overlaps.argmax()]
            raise too_small(width, height, f"'{line}' would overlap '{other}'")
    figure.dpi = dpi
