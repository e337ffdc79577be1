"""Options that several commands share, declared once so that they are spelled alike."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeVar

import click
from click.core import ParameterSource

from seqentropy.alphabet import ALPHABETS
from seqentropy.cli.run import InputFile, OutputFile, Summary
from seqentropy.errors import OptionError, warn
from seqentropy.io.formats import ALIGNMENT_FORMATS, SEQUENCE_FORMATS
from seqentropy.io.writer import TABLE_FORMATS
from seqentropy.measures.estimators import ESTIMATORS
from seqentropy.parallel import MAX_THREADS

Function = TypeVar("Function", bound=Callable[..., Any])


class Decorator(Protocol):
    def __call__(self, function: Function, /) -> Function: ...


def option(*names: str, **settings: Any) -> Decorator:
    return click.option(*names, show_default=True, **settings)


def choice(*names: str, of: Iterable[str], help: str, default: str | None = None) -> Decorator:
    """Declare a choice. A long list goes in the help, where it wraps."""
    values = list(of)
    is_long = len("|".join(values)) > 24
    text = f"{help.rstrip('.')}: {', '.join(values)}." if is_long else help
    kind = click.Choice(values, case_sensitive=False)
    return option(
        *names, type=kind, default=default, help=text, metavar="NAME" if is_long else None
    )


def flag(name: str, help: str) -> Decorator:
    return click.option(name, is_flag=True, help=help)


def integer(*names: str, help: str, default: int | None = None) -> Decorator:
    return option(*names, type=int, default=default, metavar="N", help=help)


def number(*names: str, help: str, default: float | None = None) -> Decorator:
    return option(*names, type=float, default=default, metavar="X", help=help)


def reads(*names: str, help: str) -> Decorator:
    return click.option(*names, type=InputFile(), metavar="FILE", help=help)


def writes(*names: str, help: str) -> Decorator:
    return click.option(*names, type=OutputFile(), metavar="FILE", help=help)


def together(*decorators: Decorator) -> Decorator:
    return lambda function: functools.reduce(
        lambda inner, outer: outer(inner), reversed(decorators), function
    )


def output_as(*formats: str) -> Decorator:
    return together(
        output,
        choice(
            "--format", "output_format", of=formats, help="By default, the suffix of -o decides."
        ),
    )


def input_as(formats: Iterable[str]) -> Decorator:
    return together(
        alphabet,
        choice(
            "--input-format", of=["auto", *formats], default="auto", help="If the content misleads"
        ),
    )


def base_of(default: str) -> Decorator:
    return option(
        "--base", default=default, metavar="e|N", help="Of the logarithm: 2 is bits, e is nats."
    )


def plot_of(what: str) -> Decorator:
    return click.option(
        "--plot",
        type=OutputFile(figure=True),
        metavar="FILE",
        help=f"Draw {what} (png, svg or pdf).",
    )


file: Decorator = click.argument("file", type=InputFile(), default="-")
files: Decorator = click.argument(
    "files", type=InputFile(), nargs=-1, callback=lambda _, __, given: given or ("-",)
)
output: Decorator = click.option(
    "-o",
    "--output",
    type=OutputFile(),
    default="-",
    metavar="FILE",
    help="Write here, not to stdout. A further .gz compresses.",
)
table_output = output_as(*TABLE_FORMATS)
base = base_of("2")
threads = option(
    "--threads",
    type=click.IntRange(1, MAX_THREADS),
    metavar="N",
    help="By default the CPUs granted, at most 4.",
)
scheduler = option("--scheduler", metavar="ADDRESS", help="Spread the files over a Dask cluster.")

alphabet = choice("--alphabet", of=ALPHABETS, default="auto", help="RNA counts as dna.")
sequence_input = input_as(SEQUENCE_FORMATS)
k = integer("-k", default=1, help="Count overlapping words of so many letters.")
region = option(
    "--region",
    type=InputFile(or_text=True),
    multiple=True,
    metavar="ID:FIRST-LAST|BED",
    help="Measure only here (from 1, end included), or in a BED file's regions. Repeatable.",
)
estimator = choice(
    "--estimator",
    of=ESTIMATORS,
    default="plugin",
    help="All but the first correct for small samples",
)
background = option(
    "--background",
    type=InputFile(or_text=True),
    metavar="uniform|blosum62|FILE",
    help="Add relative and cross entropy against these frequencies.",
)

alignment_input = input_as(ALIGNMENT_FORMATS)
numbering = together(
    click.option(
        "--reference", metavar="ID", help="Number by this row: its id, name or a unique prefix."
    ),
    click.option(
        "--range",
        metavar="FIRST-LAST",
        help="Keep these positions, or columns without a reference.",
    ),
)
weights = together(
    choice(
        "--weights",
        of=["none", "henikoff", "identity"],
        default="none",
        help="Give near copies less say.",
    ),
    number("--identity", default=0.8, help="Rows more alike than this share one identity weight."),
)
smooth = integer("--smooth", default=3, help="Average jsd over so many columns on each side.")
keep_end_gaps = flag("--keep-end-gaps", "Take gaps at a row's ends as gaps, not as missing.")
hide_insertions = flag("--hide-insertions", "Draw only the columns that the reference has.")
scheme = choice(
    "--scheme",
    of=["chemistry", "charge", "plain"],
    default="chemistry",
    help="The residues' colours.",
)
groups = reads("--groups", help="A table with the rows' ids in its first column, and their groups.")
genes = reads("--genes", help="GFF3 or GenBank, in the reference's positions.")

target = option("--target", metavar="COLUMN", help="The column of labels or groups.")
attributes = together(
    click.option(
        "--nominal",
        multiple=True,
        metavar="COLUMN",
        help="Take its values as categories, exactly as typed. Repeatable.",
    ),
    click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave it out. Repeatable."),
)


def typed(*names: str) -> list[str]:
    """Return the flags of those options that were not left at their defaults."""
    context = click.get_current_context()
    return [
        parameter.opts[-1]
        for parameter in context.command.params
        if parameter.name in names
        and context.get_parameter_source(parameter.name) != ParameterSource.DEFAULT
    ]


def warn_if_typed(*names: str, idle: str) -> None:
    for name in typed(*names):
        warn(f"{name} has no effect {idle}.")


def require_reference_for(hide_insertions: bool, reference: str | None) -> None:
    if hide_insertions and not reference:
        raise OptionError("--hide-insertions needs a --reference, to which they are relative.")


def dialect(function: Callable[..., Summary]) -> Callable[..., Summary]:
    """Declare the options of `read_table`, and pass them on as one dictionary, `dialect`."""

    @together(
        click.option(
            "--delimiter",
            metavar="CHAR",
            help="A table's separator, 'tab' or 'space', if in doubt.",
        ),
        choice("--decimal", of=".,", help="A table's decimal mark, if in doubt."),
        click.option(
            "--na", metavar="LIST", help="A table's marks of a missing value.  [default: NA,NaN,?]"
        ),
        click.option("--sheet", metavar="NAME", help="The sheet of a workbook that has several."),
    )
    @functools.wraps(function)
    def gathering(*args: Any, **options: Any) -> Any:
        gathered = {name: options.pop(name) for name in ("delimiter", "decimal", "na", "sheet")}
        return function(*args, dialect=gathered, **options)

    return gathering
