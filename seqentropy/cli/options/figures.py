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
    input_file,
    integer,
    number,
    option,
    output_file,
    together,
    warn_unused,
)
from seqentropy.io.write import FIGURE_FORMATS


class FigureOptions(TypedDict):
    """What `plot` adds beside --plot. Every function of `se.plot` takes these."""

    title: str | None
    font: str | None
    size: str | None


def plot(what: str) -> Decorator:
    """Declare --plot, with --title, --font and --size."""
    help = f"Draw {what} (png, svg or pdf)."
    return together(output_file("--plot", help=help, formats=FIGURE_FORMATS), appearance)


def _need_plot(*names: str) -> Decorator:
    """Warn that these options have no effect without --plot, or else check the font and size."""

    def decorate(work: Function) -> Function:
        @functools.wraps(work)
        def checked(*args: Any, **arguments: Any) -> Any:
            given = click.get_current_context().params
            # A command with no --plot always draws.
            if "plot" in given and given["plot"] is None:
                warn_unused(*names, when="without --plot")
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
    _need_plot("title", "font", "size"),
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
    _need_plot("scheme", "hide_insertions", "max_gaps"),
)
features = together(
    input_file("--features", help="Draw the domains and sites of this GFF3 or BED file."),
    _need_plot("features"),
)
show_rows = together(
    integer("--show-rows", default=0, help="Draw this many of the first rows under the bars."),
    _need_plot("show_rows"),
)
