"""The options of commands that draw."""

import click

from seqentropy.cli.command import OutputFile
from seqentropy.cli.options.common import Decorator, choice, flag
from seqentropy.errors import OptionError
from seqentropy.io.write import FIGURE_FORMATS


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
