"""What every command does around its own work: options, outputs, warnings and exit statuses."""

import functools
import os
import re
import shlex
import signal
import stat
import sys
import typing
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any

import click

from seqentropy._support import progress
from seqentropy.cli.help import Command
from seqentropy.errors import InputError, InputWarning, OptionError
from seqentropy.io.outputs import open_outputs
from seqentropy.io.write import FIGURE_FORMATS, choose_format

Summary = tuple[object, ...]
"""What a command read and how it measured, as the parts of one line."""

_CLEAR_PROGRESS_BAR = "\r\x1b[K"


class InputFile(click.Path):
    """A parameter of this type is never overwritten. With `or_text`, it need not be a file."""

    def __init__(self, *, or_text: bool = False) -> None:
        super().__init__(allow_dash=True, readable=False)
        self.or_text = or_text


class OutputFile(click.Path):
    """A parameter of this type is opened before the work, and reaches its command as `Output`."""

    def __init__(self, formats: Sequence[str]) -> None:
        super().__init__(allow_dash=True, dir_okay=False, readable=False)
        self.formats = formats

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        suffix = PurePath(value).suffix[1:].lower()
        if self.formats == FIGURE_FORMATS and suffix not in FIGURE_FORMATS:
            self.fail(f"'{value}' must end in .png, .svg or .pdf.", param, ctx)
        if not value:
            self.fail("the file's name is empty.", param, ctx)
        return super().convert(value, param, ctx)


def subcommand(*examples: str) -> Callable[[Callable[..., Summary]], click.Command]:
    """Make a command of a function that takes its options, and returns its summary.

    A parameter that is annotated with a `TypedDict` gets all the options that are its keys, so
    that they can be passed on together and still be type-checked.
    """

    def decorate(work: Callable[..., Summary]) -> click.Command:
        name = work.__module__.rpartition(".")[2]
        command = click.command(name, cls=Command)(work)
        command.work, command.examples = work, examples
        command.params.append(
            click.Option(["-q", "--quiet"], is_flag=True, help="Print only warnings and errors.")
        )
        command.callback = functools.partial(_run, command, work)
        return command

    return decorate


def _run(command: click.Command, work: Callable[..., Summary], quiet: bool, **options: Any) -> None:
    try:
        inputs = _inputs(command, options)
        formats = {
            x.name or "": x.type.formats for x in command.params if isinstance(x.type, OutputFile)
        }
        paths = {name: options[name] for name in formats}
        with _reporting(command, quiet), open_outputs(paths, inputs) as opened:
            for name, output in opened.items():  # a wrong suffix is refused before the work
                stated = options.get("format") if name == "output" else None
                choose_format(output.path, stated, formats[name])
            summary = work(**_arguments_for(work, options | opened))
    except BrokenPipeError:
        raise click.exceptions.Exit(128 + signal.SIGPIPE) from None
    except OptionError as error:
        raise click.UsageError(_with_options(error, command), click.get_current_context()) from None
    except OSError as error:
        cause = error.strerror or str(error)
        message = f"{error.filename}: {cause}." if error.filename else cause
        raise click.ClickException(message) from None
    except InputError as error:
        raise click.ClickException(_with_options(error, command)) from None
    except MemoryError:
        raise click.ClickException("There is not enough memory for this input.") from None
    if not quiet:
        _to_stderr(f"{command.name}: {'; '.join(map(str, summary))}")


def _arguments_for(work: Callable[..., Summary], options: dict[str, Any]) -> dict[str, Any]:
    hints = typing.get_type_hints(work)
    del hints["return"]
    arguments = {}
    for name, hint in hints.items():
        if typing.is_typeddict(hint):
            arguments[name] = {key: options[key] for key in hint.__annotations__ if key in options}
        else:
            arguments[name] = options[name]
    return arguments


def _with_options(message: object, command: click.Command) -> str:
    """Respell the keywords in a message, such as `weights='henikoff'`, as a command's options."""
    options = {x.name: x for x in command.params if isinstance(x, click.Option)}

    def as_option(keyword: re.Match[str]) -> str:
        name, value = keyword.groups()
        if (option := options.get(name)) is None:
            return keyword[0]
        if value == "False" and option.secondary_opts:
            return option.secondary_opts[-1]
        if value in (None, "True", "False"):
            return option.opts[-1]
        return option.opts[-1] + " " + shlex.quote(value.strip("'"))

    return re.sub(r"`(\w+)(?:=([^`]*))?`", as_option, str(message))


def _to_stderr(message: str) -> None:
    """Print to stderr. That nobody listens, as after ``2>&1 | head``, is no reason to fail."""
    try:
        click.echo(message, err=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def _inputs(command: click.Command, options: dict[str, Any]) -> list[str]:
    """Return the input files, so that one that is absent is noticed before any work."""
    inputs: list[str] = []
    for parameter in command.params:
        if isinstance(parameter.type, InputFile) and (given := options[parameter.name or ""]):
            paths = [given] if isinstance(given, str) else given
            inputs += paths
            if parameter.type.or_text:
                continue
            for path in paths:
                if path != "-" and stat.S_ISDIR(Path(path).stat().st_mode):
                    advice = f"Name its files, as {Path(path) / '*'}."
                    raise InputError(f"this is a folder. {advice}", file=path)
    if inputs.count("-") > 1:
        raise OptionError("stdin can be read only once, but two inputs are '-'.")
    if "-" in inputs and sys.stdin.isatty():
        _to_stderr("Reading from the terminal: paste the input and press Ctrl-D, or try --help.")
    return inputs


@contextmanager
def _reporting(command: click.Command, quiet: bool) -> Iterator[None]:
    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if (text := _with_options(message, command)) not in shown:
            shown.add(text)
            clear = _CLEAR_PROGRESS_BAR if sys.stderr.isatty() else ""
            _to_stderr(f"{clear}Warning: {text}")

    token = progress.display.set(_progress_bar if sys.stderr.isatty() and not quiet else None)
    try:
        with warnings.catch_warnings(action="always", category=InputWarning):
            warnings.showwarning = show
            yield
    finally:
        progress.display.reset(token)


@contextmanager
def _progress_bar(label: str, total: int | None, unit: str) -> Iterator[progress.Advance]:
    from tqdm import tqdm

    scaled = total is None or total > 9_999
    with tqdm(
        desc=label[:30], total=total, unit=unit, unit_scale=scaled, delay=1, leave=False
    ) as bar:
        yield bar.update
