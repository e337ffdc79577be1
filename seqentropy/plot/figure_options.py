"""The title, font and size that every figure takes."""

import difflib
import re
from typing import TypedDict, Unpack

from matplotlib.font_manager import FontProperties, findfont, get_font_names

from seqentropy.errors import OptionError, quoted_list

MM_PER_INCH = 25.4
JOURNAL_WIDTHS = {"single": 89, "double": 183}
_SMALLEST, _LARGEST = 20, 1200
_NUMBER = r"\s*(\d+(?:\.\d+)?)\s*(?:mm)?\s*"


class FigureOptions(TypedDict, total=False):
    """The keywords that every figure takes.

    Attributes
    ----------
    title
        Replaces the figure's own title. An empty one leaves it out.
    font
        The name of an installed font, such as "Arial". DejaVu Sans by default.
    size
        Width and height in millimetres, as "120x80" or (120, 80). "single" and "double" are a
        journal's columns, 89 and 183 mm wide, and as high as the figure needs.
    """

    title: str | None
    font: str | None
    size: str | tuple[float, float] | None


def check_options(**options: Unpack[FigureOptions]) -> None:
    """Refuse a font or a size that no figure could use, before the work that leads to one.

    Parameters
    ----------
    **options
        `title`, `font` and `size`: see `FigureOptions`.

    Returns
    -------
    None
        `OptionError` is raised if an option is wrong.

    Examples
    --------
    >>> check_options(size="120x80", font="DejaVu Serif")
    """
    requested_inches(options)
    if (font := options.get("font")) is None:
        return
    try:
        findfont(FontProperties(family=[font]), fallback_to_default=False)
    except ValueError:
        nearest = difflib.get_close_matches(font, get_font_names(), n=5, cutoff=0)
        raise OptionError(
            f"`font` names '{font}', which matplotlib does not find on this computer. "
            f"Its fonts include {quoted_list(nearest)}."
        ) from None


def requested_inches(options: FigureOptions) -> tuple[float | None, float | None]:
    """Return the width and the height that were asked for, and `None` for one that is free.

    >>> requested_inches({"size": "127x25.4"}), requested_inches({})
    ((5.0, 1.0), (None, None))
    """
    if (size := options.get("size")) is None:
        return None, None
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size).lower()
    if text in JOURNAL_WIDTHS:
        return JOURNAL_WIDTHS[text] / MM_PER_INCH, None
    if not (match := re.fullmatch(f"{_NUMBER}[x×]{_NUMBER}", text)):
        raise OptionError(
            "`size` must be a width and a height in millimetres, such as 120x80, "
            f"or 'single' or 'double', not {size!r}."
        )
    width, height = map(float, match.groups())
    if min(width, height) < _SMALLEST or max(width, height) > _LARGEST:
        fault = "small" if min(width, height) < _SMALLEST else "large"
        raise OptionError(
            f"`size` is too {fault}: {width:g} x {height:g} mm. "
            f"Each side must be between {_SMALLEST} and {_LARGEST:,} mm."
        )
    return width / MM_PER_INCH, height / MM_PER_INCH


def figure_inches(options: FigureOptions, width: float, height: float) -> tuple[float, float]:
    """Return the size that was asked for, or else the figure's own."""
    wanted_width, wanted_height = requested_inches(options)
    return wanted_width or width, wanted_height or height


def too_small(width: float, height: float, reason: str) -> OptionError:
    """Return the error for a figure of so many inches that cannot be read."""
    size = f"{width * MM_PER_INCH:.0f} x {height * MM_PER_INCH:.0f} mm"
    return OptionError(f"{size} is too small for this figure: {reason}. Choose a larger `size`.")
