"""Further passes over a stream that can be read only once."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from seqentropy._support.spool import Spool

Item = TypeVar("Item")


class Replay(Generic[Item]):
    """Every loop over this starts at the first item. What has been read is kept in a spool."""

    def __init__(self, items: Iterable[Item], cleanup: contextlib.ExitStack) -> None:
        self._unread = iter(items)
        self._spool = cleanup.enter_context(Spool[Item]())

    def __iter__(self) -> Iterator[Item]:
        yield from self._spool
        for item in self._unread:
            self._spool.add(item)
            yield item

    def once_more(self) -> Iterator[Item]:
        """Return a last pass from the first item, which keeps nothing further."""
        return itertools.chain(self._spool, self._unread)
