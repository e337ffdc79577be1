"""A run's outputs, which appear whole and together or not at all."""

import contextlib
import errno
import functools
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from seqentropy.errors import OptionError
from seqentropy.io.compressors import compressing
from seqentropy.io.streams import COMPRESSIONS, StrPath

INTERRUPTIONS = (KeyboardInterrupt, SystemExit)
"""What Ctrl-C and signals raise."""

_BUFFER_BYTES = 1 << 16
_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


class Output(io.RawIOBase):
    """A file that `open_outputs` opened. `seqentropy.write` takes it in place of a path.

    Write to its `stream`. Its errors name the file as the user did.
    """

    def __init__(self, path: str, streams: contextlib.ExitStack) -> None:
        self.path, self._streams = path, streams
        self._target = Path(os.path.realpath(path))
        self.temporary: Path | None = None
        """Where a regular file is written until it is whole."""
        self.ignores_broken_pipe = self._is_discarded = False
        try:
            self._descriptor = self._open(path)
        except OSError as error:
            super().close()
            raise OSError(error.errno, error.strerror, path) from None

    @functools.cached_property
    def stream(self) -> BinaryIO:
        """The stream to write to, which compresses if the suffix says so."""
        stream = self._streams.enter_context(io.BufferedWriter(self, _BUFFER_BYTES))
        if not (compression := COMPRESSIONS.get(Path(self.path).suffix.lower())):
            return stream
        return self._streams.enter_context(compressing(stream, compression))

    def _open(self, path: str) -> int:
        if path == "-":
            return os.dup(sys.stdout.fileno())
        older = Path(path).stat() if Path(path).exists() else None
        if path.startswith(_DESCRIPTORS) or (older and not stat.S_ISREG(older.st_mode)):
            return os.open(path, os.O_WRONLY | os.O_APPEND)
        if path.endswith(os.sep):
            raise OSError(errno.EISDIR, "This names a folder, not a file")
        if older and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        self.temporary = self._target.with_name(f".seqentropy-{os.urandom(6).hex()}.part")
        mode = stat.S_IMODE(older.st_mode) if older else 0o666
        descriptor = os.open(self.temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        if older:
            with contextlib.suppress(OSError):  # some file systems have no modes
                os.fchmod(descriptor, mode)
        return descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        try:
            return len(data) if self._is_discarded else os.write(self._descriptor, data)
        except OSError as error:
            if not (self.ignores_broken_pipe and error.errno == errno.EPIPE):
                name = "stdout" if self.path == "-" else self.path
                raise OSError(error.errno, error.strerror, name) from None
            self._is_discarded = True
            return len(data)

    def close(self) -> None:
        if not self.closed:
            super().close()
            os.close(self._descriptor)

    def publish(self) -> None:
        if self.temporary:
            self.temporary.replace(self._target)

    def discard(self) -> None:
        self._is_discarded = True
        if self.temporary:
            self.temporary.unlink(missing_ok=True)


Target = StrPath | Output


@contextlib.contextmanager
def open_outputs(
    targets: Mapping[str, Target | None], inputs: Iterable[str] = ()
) -> Iterator[dict[str, Output]]:
    """Open files under temporary names, and rename them if the ``with`` block succeeds.

    All are opened at once, so that a mistyped folder is found before the work and not after.
    A target that is open already is passed on, and one that is `None` is left out.
    """
    given = {name: target for name, target in targets.items() if target is not None}
    paths = {name: os.fspath(x) for name, x in given.items() if not isinstance(x, Output)}
    _refuse_clashes(paths.values(), inputs)
    streams = contextlib.ExitStack()
    opened: dict[str, Output] = {}
    is_interrupted = False
    try:
        for name, path in paths.items():
            opened[name] = Output(path, streams)
        # With `--plot x.png | head`, the figure is still wanted.
        has_files = any(output.temporary for output in opened.values())
        for output in opened.values():
            output.ignores_broken_pipe = has_files and output.path == "-"
        yield {name: x if isinstance(x, Output) else opened[name] for name, x in given.items()}
        for output in opened.values():
            output.stream.write(b"")  # an empty result still needs its gzip header
        streams.close()
        for output in opened.values():
            output.publish()
    except INTERRUPTIONS:
        is_interrupted = True
        raise
    finally:
        for output in opened.values():
            output.discard()
        # Closing would wait for any thread that is stuck on a full pipe.
        if not is_interrupted:
            streams.close()
            for output in opened.values():
                output.close()


def _refuse_clashes(outputs: Iterable[str], inputs: Iterable[str]) -> None:
    read = {
        _file_identity(path, sys.stdin) for path in inputs if path == "-" or os.path.lexists(path)
    }
    written = set()
    for path in ("-" if path == "/dev/stdout" else path for path in outputs):
        identity = _file_identity(path, sys.stdout)
        name = "stdout" if path == "-" else f"'{path}'"
        if identity is not None and identity in read:
            raise OptionError(f"{name} is also an input, and would be lost. Choose another name.")
        if (identity or path) in written and path != os.devnull:
            raise OptionError(f"Two outputs would go to {name}. Give each a file of its own.")
        written.add(identity or path)


def _file_identity(path: str, standard: Any) -> object:
    """Return what all names of one file share, or `None` for a pipe or device."""
    try:
        status = os.fstat(standard.fileno()) if path == "-" else Path(path).stat()
    except OSError:
        return None if path == "-" else os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
