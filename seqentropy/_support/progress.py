"""Long jobs say how far they are. Only the command line ever shows it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

Advance = Callable[[int], object]
Display = Callable[[str, int | None, str], AbstractContextManager[Advance]]

display: ContextVar[Display | None] = ContextVar("display", default=None)


def task(label: str, total: int | None, unit: str) -> AbstractContextManager[Advance]:
    """Start a job of `total` units. Call the value with each further amount that is done."""
    show = display.get()
    return show(label, total, unit) if show else nullcontext(lambda amount: None)


def tracked(items: Iterable[Item], label: str, total: int, unit: str) -> Iterator[Item]:
    """Pass items on, counting each as one unit of a job."""
    with task(label, total, unit) as advance:
        for item in items:
            yield item
            advance(1)
