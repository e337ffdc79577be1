"""What every command does around its own work: outputs, warnings, progress and errors."""

import functools
import io
import os
import signal
import stat
import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any

import click

from seqentropy import progress
from seqentropy.errors import InputError, InputWarning, OptionError
from seqentropy.io.outputs import Outputs
from seqentropy.io.streams import suffix_of
from seqentropy.io.writer import TABLE_SUFFIXES, encoded, write_table
from seqentropy.results import Columns

Summary = tuple[object, ...]
"""What a command read and how it measured, as the parts of one line."""

FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
_OVER_THE_BAR = "\r\x1b[K"
_TRACKS = (".bw", ".bigwig", ".bg", ".bedgraph", ".bed")
_NOT_TEXT = (*FIGURE_SUFFIXES, ".xlsx", ".xls", ".bam", ".zip")


class InputFile(click.Path):
    """A parameter of this type is never overwritten. With `or_text`, it need not be a file."""

    def __init__(self, *, or_text: bool = False) -> None:
        super().__init__(allow_dash=True, readable=False)
        self.or_text = or_text


class OutputFile(click.Path):
    """A parameter of this type is opened before the work starts, and published after it."""

    def __init__(self, *, figure: bool = False) -> None:
        super().__init__(allow_dash=True, dir_okay=False, readable=False)
        self._figure = figure

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if self._figure and PurePath(value).suffix.lower() not in FIGURE_SUFFIXES:
            self.fail(f"'{value}' must end in {', '.join(FIGURE_SUFFIXES)}.", param, ctx)
        if not value or (not self._figure and suffix_of(value) in _NOT_TEXT):
            self.fail(f"this output is text, and cannot be saved as '{value}'.", param, ctx)
        return super().convert(value, param, ctx)


class Run:
    def __init__(self, outputs: Outputs, threads: int | None) -> None:
        self.outputs, self._threads = outputs, threads

    def table(
        self,
        blocks: Iterable[Columns],
        path: str,
        stated: str | None = None,
        in_full: Collection[str] = (),
    ) -> None:
        table_format = format_for(path, stated)
        write_table(
            blocks, self.outputs[path], table_format, in_full=in_full, threads=self._threads
        )

    def text(self, text: str, path: str) -> None:
        self.outputs[path].write(encoded(text))

    def figure(self, figure: Any, path: str) -> None:
        figure.savefig(picture := io.BytesIO(), format=PurePath(path).suffix[1:].lower())
        self.outputs[path].write(picture.getvalue())


def format_for(path: str, stated: str | None, own: Mapping[str, str] | None = None) -> str:
    """Return the format that was stated, else the one that the suffix implies."""
    known, suffix = {**TABLE_SUFFIXES, **(own or {})}, suffix_of(path)
    if not stated and suffix in _TRACKS and suffix not in known:
        raise OptionError(
            f"This command cannot write '{path}' in the format that its name promises."
        )
    return stated or known.get(suffix, "tsv")


def subcommand(*examples: str) -> Callable[[Callable[..., Summary]], click.Command]:
    """Make a command of a function that takes a `Run` and its options, and returns its summary."""

    def decorate(work: Callable[..., Summary]) -> click.Command:
        name = work.__module__.rpartition(".")[2]
        epilog = "\b\nExample:\n" + "\n".join(f"  seqentropy {name} {x}" for x in examples)
        command = click.command(name, epilog=epilog)(work)
        command.params.append(
            click.Option(["-q", "--quiet"], is_flag=True, help="Keep only warnings and errors.")
        )
        command.callback = functools.partial(_run, command, work)
        return command

    return decorate


def _run(command: click.Command, work: Callable[..., Summary], quiet: bool, **options: Any) -> None:
    try:
        inputs, paths = _files(command, options)
        with _reporting(quiet), Outputs(paths, inputs) as outputs:
            summary = work(Run(outputs, options.get("threads")), **options)
    except BrokenPipeError:
        raise click.exceptions.Exit(128 + signal.SIGPIPE) from None
    except OptionError as error:
        raise click.UsageError(str(error), click.get_current_context()) from None
    except OSError as error:
        raise click.ClickException(
            f"{error.filename}: {error.strerror}."
            if error.filename
            else error.strerror or str(error)
        ) from None
    except InputError as error:
        raise click.ClickException(str(error)) from None
    except MemoryError:
        raise click.ClickException("There is not enough memory for this input.") from None
    if not quiet:
        _tell(f"{command.name}: {'; '.join(map(str, summary))}")


def _tell(message: str) -> None:
    """That nobody listens, as after ``2>&1 | head``, is no reason to fail."""
    try:
        click.echo(message, err=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def _files(command: click.Command, options: dict[str, Any]) -> tuple[list[str], list[str]]:
    """Return the inputs and outputs, so that a file that is absent is noticed before any work."""
    inputs: list[str] = []
    outputs: list[str] = []
    for parameter in command.params:
        given = options.get(parameter.name or "")
        paths = [] if given is None else [given] if isinstance(given, str) else given
        if isinstance(parameter.type, OutputFile):
            outputs += paths
        elif isinstance(parameter.type, InputFile):
            inputs += paths
            for path in paths if not parameter.type.or_text else ():
                if path != "-" and stat.S_ISDIR(Path(path).stat().st_mode):
                    raise InputError(
                        f"'{path}' is a folder. Name its files, as {Path(path) / '*'}."
                    )
    if inputs.count("-") > 1:
        raise OptionError("stdin can be read only once, but two inputs are '-'.")
    if "-" in inputs and sys.stdin.isatty():
        click.echo(
            "Reading from the terminal: paste the input and press Ctrl-D, or try --help.", err=True
        )
    return inputs, outputs


@contextmanager
def _reporting(quiet: bool) -> Iterator[None]:
    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if (text := str(message)) not in shown:
            shown.add(text)
            _tell(f"{_OVER_THE_BAR * sys.stderr.isatty()}Warning: {text}")

    token = progress.display.set(_bar if sys.stderr.isatty() and not quiet else None)
    try:
        with warnings.catch_warnings(action="always", category=InputWarning):
            warnings.showwarning = show
            yield
    finally:
        progress.display.reset(token)


@contextmanager
def _bar(label: str, total: int | None, unit: str) -> Iterator[progress.Advance]:
    from tqdm import tqdm

    scaled = total is None or total > 9_999
    with tqdm(
        desc=label[:30], total=total, unit=unit, unit_scale=scaled, delay=1, leave=False
    ) as bar:
        yield bar.update
