"""What is raised, or warned, when the data or the options are at fault.

A message names a parameter in backticks, as a call spells it: "use `weights='henikoff'`". The
command line respells that as its own option. A message never holds its file's name itself: give
that as `file`, or let `errors_in_file` fill it in.
"""

import numbers
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path


class _Message(Exception):
    def __init__(self, problem: str, *, file: str = "", line: int | None = None) -> None:
        super().__init__(problem)
        self.problem, self.file, self.line = problem, file, line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.problem}" if place else self.problem


class InputError(_Message, ValueError):
    """The input cannot be measured.

    Attributes
    ----------
    problem
        What was found, and what to do about it.
    file, line
        Where. `file` is empty for data from memory, and `line` is `None` if it is not known.
    """


class OptionError(InputError):
    """An option is wrong whatever the data. On the command line, this is bad usage."""


class OtherSegmentError(InputError):
    """The chosen gene lies on another of the annotation's sequences than this alignment does."""


class InputWarning(_Message, UserWarning):
    """The result stands, but something about it deserves a look."""


held_warnings: ContextVar[list[InputWarning] | None] = ContextVar("held_warnings", default=None)
"""Where a job on another machine keeps its warnings, to send them back with its result."""


def warn(problem: str, *, file: str = "", line: int | None = None) -> None:
    """Issue an `InputWarning` that points at the caller's code rather than at ours."""
    import inspect

    warning = InputWarning(problem, file=file, line=line)
    if (held := held_warnings.get()) is not None:
        held.append(warning)
        return
    package = str(Path(__file__).parent)
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)


@contextmanager
def errors_in_file(file: str) -> Iterator[None]:
    """Fill in the `file` of errors about data, for code that does not know where it came from."""
    try:
        yield
    except InputError as error:
        if not isinstance(error, OptionError):
            error.file = error.file or file
        raise


def quoted_list(names: Iterable[object], most: int = 8) -> str:
    """Quote the first few names.

    >>> quoted_list("abcde", most=3)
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


def require_between(name: str, value: float, low: float, high: float) -> float:
    """Return a number as Python's own `float`, or refuse it."""
    if not (isinstance(value, numbers.Real) and low <= value <= high):
        raise OptionError(f"`{name}` must be between {low:,} and {high:,}, not {value!r}.")
    return float(value)


def require_whole(name: str, value: int, low: int, high: int) -> int:
    """Return a number as Python's own `int`, which unlike NumPy's cannot overflow, or refuse it."""
    if not isinstance(value, numbers.Integral):
        raise OptionError(f"`{name}` must be a whole number, not {value!r}.")
    require_between(name, int(value), low, high)
    return int(value)


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise OptionError(f"`{name}` must be one of {quoted_list(choices, 20)}, not {value!r}.")
