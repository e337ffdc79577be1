"""The options of commands that draw."""

import functools
from typing import Any, TypedDict, cast

import click

import seqentropy as se
from seqentropy.cli.options.common import (
    Decorator,
    Function,
    choice,
    flag,
    integer,
    number,
    option,
    reads,
    together,
    warn_if_typed,
    writes,
)
from seqentropy.io.write import FIGURE_FORMATS


class FigureOptions(TypedDict):
    """What `figure_of` adds beside --plot. Every function of `se.plot` takes these."""

    title: str | None
    font: str | None
    size: str | None


def figure_of(what: str) -> Decorator:
    """Declare --plot, with --title, --font and --size."""
    plot = writes("--plot", help=f"Draw {what} (png, svg or pdf).", formats=FIGURE_FORMATS)
    return together(plot, appearance)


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


class ColumnOptions(FigureOptions):
    """What `columns` adds. `se.plot.conservation` and `se.plot.logo` take these."""

    scheme: str
    hide_insertions: bool
    max_gaps: float | None


columns = together(
    choice(
        "--scheme",
        of=["chemistry", "charge", "plain"],
        default="chemistry",
        help="Colours of the residues in the figure.",
    ),
    flag("--hide-insertions", "Draw only the columns that the reference has."),
    number(
        "--max-gaps",
        help="Hide from the figure the columns with a greater share of gaps and missing letters.",
    ),
    _before_the_work("scheme", "hide_insertions", "max_gaps"),
)
features = together(
    reads("--features", help="Draw the domains and sites of this GFF3 or BED file."),
    _before_the_work("features"),
)
show_rows = together(
    integer("--show-rows", default=0, help="Draw this many of the first rows under the bars."),
    _before_the_work("show_rows"),
)
