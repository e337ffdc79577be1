"""The colours of residues, and their letters."""

from collections.abc import Iterable
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Patch

from seqentropy.alignment.profile import Profile
from seqentropy.alphabet import DNA
from seqentropy.errors import require_choice
from seqentropy.plot.style import BLUE, GREEN, GREY, ORANGE, PINK, SLATE, VERMILION

MONOSPACE = "DejaVu Sans Mono"
_LETTER_WIDTH, _CAPITAL_HEIGHT = 0.602, 0.729
"""Of that font, as shares of its size."""

_SCHEMES = {
    "chemistry": {
        "Hydrophobic": ("AVLIMC", SLATE),
        "Aromatic": ("FWY", PINK),
        "Polar": ("STNQ", GREEN),
        "Basic": ("KRH", BLUE),
        "Acidic": ("DE", VERMILION),
        "Gly, Pro": ("GP", ORANGE),
    },
    "charge": {
        "Basic": ("KRH", BLUE),
        "Acidic": ("DE", VERMILION),
        "Neutral": ("ACFGILMNPQSTVWY", GREY),
    },
    "plain": {},
}


class Scheme:
    """Classes of residues, each with a colour. Each base is a class of its own."""

    def __init__(self, name: str, profile: Profile) -> None:
        require_choice("scheme", name, _SCHEMES)
        classes = _SCHEMES[name]
        if profile.alphabet == DNA and classes:
            bases = zip(profile.symbols, [GREEN, BLUE, ORANGE, VERMILION], strict=True)
            classes = {base: (base, colour) for base, colour in bases}
        self._colours = {x: colour for letters, colour in classes.values() for x in letters}
        self.legend: list[Artist] = [
            Patch(color=colour, label=label, lw=0) for label, (_, colour) in classes.items()
        ]

    def colour(self, letter: str | None) -> str:
        return self._colours.get(letter or "", SLATE)

    def are_alike(self, letter: str | None, other: str | None) -> bool:
        """Say whether two residues are the same, or of one class."""
        if letter in self._colours and other in self._colours:
            return self._colours[letter] == self._colours[other]
        return letter is not None and letter == other


class Letter(NamedTuple):
    x: float
    y: float
    text: str
    colour: str


class Letters(Artist):
    """Letters centred on their places. Thousands of `Text` artists would take many seconds."""

    zorder = 3

    def __init__(
        self, ax: Axes, letters: Iterable[Letter], points: float, *, bold: bool = False
    ) -> None:
        super().__init__()
        self._letters = list(letters)
        self._font = FontProperties(
            family=[MONOSPACE, "monospace"], size=points, weight="bold" if bold else "normal"
        )
        ax.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        size = self._font.get_size_in_points() * self.figure.dpi / 72
        centres = self.get_transform().transform([letter[:2] for letter in self._letters])
        corners = centres - [size * _LETTER_WIDTH / 2, size * _CAPITAL_HEIGHT / 2]
        if renderer.flipy():
            corners[:, 1] = renderer.get_canvas_width_height()[1] - corners[:, 1]
        context = renderer.new_gc()
        for letter, (x, y) in zip(self._letters, corners.tolist(), strict=True):
            context.set_foreground(letter.colour)
            renderer.draw_text(context, x, y, letter.text, self._font, 0, ismath=False)
        context.restore()
