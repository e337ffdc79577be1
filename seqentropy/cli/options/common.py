"""The kinds of option, and the options that commands on every subject share."""

import functools
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, TypedDict, TypeVar

import click
from click.core import ParameterSource

import seqentropy as se
from seqentropy._support.threads import MAX_THREADS
from seqentropy.alphabet import ALPHABETS
from seqentropy.cli.command import InputFile, OutputFile
from seqentropy.errors import OptionError, warn
from seqentropy.measures.estimators import ESTIMATORS
from seqentropy.results import TABLE_FORMATS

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


def input_file(*names: str, help: str) -> Decorator:
    return click.option(*names, type=InputFile(), metavar="FILE", help=help)


def output_file(*names: str, help: str, formats: Sequence[str] = TABLE_FORMATS) -> Decorator:
    return click.option(*names, type=OutputFile(formats), metavar="FILE", help=help)


def together(*decorators: Decorator) -> Decorator:
    return lambda function: functools.reduce(
        lambda inner, outer: outer(inner), reversed(decorators), function
    )


def output_in(*formats: str) -> Decorator:
    return click.option(
        "-o",
        "--output",
        type=OutputFile(formats),
        default="-",
        metavar="FILE",
        help="Write to this file instead of stdout. Add .gz to its name to compress it.",
    )


def output_as(*formats: str) -> Decorator:
    """Declare -o, and --format to choose among its formats."""
    help = "Format of the output, taken from the suffix of -o by default."
    return together(output_in(*formats), choice("--format", of=formats, help=help))


def input_as(formats: Iterable[str]) -> Decorator:
    return together(
        alphabet,
        choice(
            "--input-format",
            of=["auto", *formats],
            default="auto",
            help="Format of the input, detected from its content by default",
        ),
    )


class InputOptions(TypedDict):
    """What `sequence_input` declares, for `read_sequences` and `open_alignments`."""

    alphabet: str
    input_format: str
    column: str | None


def sequence_input(formats: Iterable[str]) -> Decorator:
    help = "In a table, the column that holds the sequences, by name or counted from 1."
    return together(input_as(formats), option("--column", metavar="NAME|N", help=help))


def region(help: str) -> Decorator:
    kind = InputFile(or_text=True)
    return option("--region", type=kind, multiple=True, metavar="ID:FIRST-LAST|FILE", help=help)


def base_of(default: str) -> Decorator:
    return option(
        "--base",
        default=default,
        metavar="e|N",
        help="Base of the logarithm: 2 gives bits, and e gives nats.",
    )


file: Decorator = click.argument("file", type=InputFile(), default="-")
files: Decorator = click.argument(
    "files", type=InputFile(), nargs=-1, callback=lambda _, __, given: given or ("-",)
)
table_output = output_as(*TABLE_FORMATS)
base = base_of("2")
threads = option(
    "--threads",
    type=click.IntRange(1, MAX_THREADS),
    metavar="N",
    help="Number of threads. The default is the number of available CPUs, at most 4.",
)
scheduler = option(
    "--scheduler",
    metavar="ADDRESS",
    help="Spread the files over the Dask cluster whose scheduler is at this address.",
)

alphabet = choice(
    "--alphabet",
    of=ALPHABETS,
    default="auto",
    help="Alphabet of the sequences, detected by default. Use dna for RNA too.",
)

estimator = choice(
    "--estimator",
    of=ESTIMATORS,
    default="plugin",
    help="Estimator of entropy. All but the first correct the bias of small samples",
)
background = option(
    "--background",
    type=InputFile(or_text=True),
    metavar="uniform|blosum62|FILE",
    help="Add relative and cross entropy against these background frequencies.",
)


def read_background(given: str | None, alphabet: str) -> "str | se.RecordStream | None":
    """Return what `background=` takes: one of its names, or a file's records."""
    if given is None:
        return None
    from seqentropy.sequence.background import NAMED_BACKGROUNDS

    if given.lower() in NAMED_BACKGROUNDS:
        return given.lower()
    if given != "-" and not is_file(given):
        raise OptionError(f"--background must be uniform, blosum62 or a file, not '{given}'.")
    return se.read_sequences(given, alphabet=alphabet)


def is_file(text: str) -> bool:
    """A pipe is a file too. A text that is too long for a name is none, where Path would raise."""
    return os.path.exists(text) and not os.path.isdir(text)  # noqa: PTH110, PTH112


def given_flags(*names: str) -> list[str]:
    """Return the flags of those options that were not left at their defaults."""
    context = click.get_current_context()
    return [
        "/".join([parameter.opts[-1], *parameter.secondary_opts])
        for parameter in context.command.params
        if parameter.name in names
        and context.get_parameter_source(parameter.name) != ParameterSource.DEFAULT
    ]


def warn_unused(*names: str, when: str) -> None:
    """Warn of those options that were given, although they have no effect."""
    for name in given_flags(*names):
        warn(f"{name} has no effect {when}.")
