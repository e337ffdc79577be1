"""The options of commands that draw."""

import functools
from typing import Any, TypedDict, cast

import click

import seqentropy as se
from seqentropy.cli.command import OutputFile
from seqentropy.cli.options.common import (
    Decorator,
    Function,
    choice,
    flag,
    option,
    together,
    warn_if_typed,
)
from seqentropy.errors import OptionError
from seqentropy.io.write import FIGURE_FORMATS


class FigureOptions(TypedDict):
    """What `figure_of` adds beside --plot. Every function of `se.plot` takes these."""

    title: str | None
    font: str | None
    size: str | None


def figure_of(what: str) -> Decorator:
    """Declare --plot, with --title, --font and --size."""
    return together(plot_of(what), appearance)


def _before_the_work(*names: str) -> Decorator:
    """Warn that these options are idle without --plot, or else check the font and the size."""

    def decorate(work: Function) -> Function:
        @functools.wraps(work)
        def checked(*args: Any, **arguments: Any) -> Any:
            given = click.get_current_context().params
            # A command with no --plot always draws.
            if "plot" in given and given["plot"] is None:
                warn_if_typed(*names, idle="without --plot")
            elif "size" in names:
                se.plot.check_options(font=given["font"], size=given["size"])
            return work(*args, **arguments)

        return cast("Function", checked)

    return decorate


appearance = together(
    option("--title", metavar="TEXT", help="Title of the figure. Give '' for none."),
    option("--font", metavar="NAME", help="Font of the figure, such as Arial."),
    option(
        "--size",
        metavar="WxH|single|double",
        help="Size of the figure in millimetres, or a journal's single or double column.",
    ),
    _before_the_work("title", "font", "size"),
)


def plot_of(what: str) -> Decorator:
    return click.option(
        "--plot",
        type=OutputFile(FIGURE_FORMATS),
        metavar="FILE",
        help=f"Draw {what} (png, svg or pdf).",
    )


hide_insertions = flag("--hide-insertions", "Draw only the columns that the reference has.")
scheme = choice(
    "--scheme",
    of=["chemistry", "charge", "plain"],
    default="chemistry",
    help="The residues' colours.",
)


def require_reference_for(hide_insertions: bool, reference: str | None) -> None:
    if hide_insertions and not reference:
        raise OptionError("--hide-insertions needs a --reference, to which they are relative.")
