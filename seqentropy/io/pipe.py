"""Handing bytes to a library that reads only from a file descriptor."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from typing import Self


class Pipe:
    """Passes an open file on to htslib, which could not take one whose head has been read.

    So every input shows its progress, and is checked for its end marker, as any other file.
    """

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.output, self._input = os.pipe()
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._fill, args=[chunks], daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.output)
        if not sys.is_finalizing():
            self._thread.join()

    def raise_error(self) -> None:
        """To htslib, an error in reading the file is merely its end."""
        if self._error is not None:
            raise self._error

    def _fill(self, chunks: Iterator[bytes]) -> None:
        with contextlib.suppress(BrokenPipeError), os.fdopen(self._input, "wb") as pipe:
            try:
                pipe.writelines(chunks)
            except BrokenPipeError:
                raise
            except Exception as error:
                self._error = error
