"""What is raised, or warned, when the data or the settings are at fault."""

import numbers
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

held_warnings: ContextVar[list[str] | None] = ContextVar("held_warnings", default=None)
"""Where a job on another machine keeps its warnings, to send them back with its result."""


class InputError(ValueError):
    """The input cannot be measured. The message says where, what was found and what to do."""

    names_its_file = False


class OptionError(InputError):
    """A setting is wrong whatever the data."""


class InputWarning(UserWarning):
    """The result stands, but something about it deserves a look."""


def warn(message: str) -> None:
    """Issue an `InputWarning` that points at the caller's code rather than at ours."""
    import inspect

    if (held := held_warnings.get()) is not None:
        held.append(message)
        return
    package = str(Path(__file__).parent)
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)


def located(source: str, message: object) -> str:
    """Put a file's name before a message. Data that came from memory has no name."""
    return f"{source}: {message}" if source else str(message)


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Name `source` in any complaint about data from code that does not know of files."""
    try:
        yield
    except InputError as error:
        if not (
            isinstance(error, OptionError) or error.names_its_file or str(error).startswith(source)
        ):
            error.args = (located(source, error),)
        error.names_its_file |= bool(source)
        raise


def listing(names: Iterable[object], most: int = 8) -> str:
    """Quote the first few names.

    >>> listing("abcde", most=3)
    "'a', 'b', 'c' and 2 more"
    """
    quoted = [f"'{name}'" for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return (", ".join(quoted[:most]) or "none") + rest


def plural(count: int, noun: str) -> str:
    """Count things in words.

    >>> plural(1, "row"), plural(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def require_between(name: str, value: float, low: float, high: float) -> None:
    if not (isinstance(value, numbers.Real) and low <= value <= high):
        raise OptionError(f"{name} must be between {low:,} and {high:,}, not {value!r}.")


def require_whole(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, numbers.Integral):
        raise OptionError(f"{name} must be a whole number, not {value!r}.")
    require_between(name, value, low, high)


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise OptionError(f"{name} must be one of {listing(choices, 20)}, not {value!r}.")
