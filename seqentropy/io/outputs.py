"""A run's outputs, which appear whole and together or not at all."""

import contextlib
import errno
import functools
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, Self

from seqentropy.errors import OptionError
from seqentropy.io.compressors import compressing
from seqentropy.io.streams import COMPRESSIONS, StrPath

_BUFFER_BYTES = 1 << 16
_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


class Output:
    """One file of some `Outputs`. `seqentropy.write` takes it in place of a path."""

    def __init__(self, path: str, sink: "_Sink", closing: contextlib.ExitStack) -> None:
        self.path, self._sink, self._closing = path, sink, closing

    @functools.cached_property
    def stream(self) -> BinaryIO:
        """The stream to write to, which compresses if the suffix says so."""
        stream = self._closing.enter_context(io.BufferedWriter(self._sink, _BUFFER_BYTES))
        if not (compression := COMPRESSIONS.get(Path(self.path).suffix.lower())):
            return stream
        return self._closing.enter_context(compressing(stream, compression))


@contextlib.contextmanager
def opened(path: StrPath | Output) -> Iterator[Output]:
    """Pass on an output that is open already, or open a file as a transaction of its own."""
    if isinstance(path, Output):
        yield path
    else:
        with Outputs([os.fspath(path)]) as outputs:
            yield outputs[os.fspath(path)]


class Outputs:
    """Files are written under temporary names, and renamed if the ``with`` block succeeds.

    All are opened at once, so that a mistyped folder is found before the work and not after.
    """

    def __init__(self, paths: Iterable[str], inputs: Iterable[str] = ()) -> None:
        self._paths = list(paths)
        self._sinks: dict[str, _Sink] = {}
        self._outputs: dict[str, Output] = {}
        self._closing = contextlib.ExitStack()
        _refuse_clashes(self._paths, inputs)

    def __enter__(self) -> Self:
        try:
            for path in self._paths:
                self._sinks[path] = _Sink(path)
                self._outputs[path] = Output(path, self._sinks[path], self._closing)
        except BaseException:
            self._discard()
            raise
        if "-" in self._sinks:
            # With `--plot x.png | head`, the figure is still wanted.
            self._sinks["-"].dispensable = any(sink.staged for sink in self._sinks.values())
        return self

    def __getitem__(self, path: str) -> Output:
        return self._outputs[path]

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                for path in self._paths:
                    self[path].stream.write(b"")  # an empty result still needs its gzip header
                self._closing.close()
                for sink in self._sinks.values():
                    sink.publish()
        finally:
            self._discard(is_interrupted=not issubclass(failure or Exception, Exception))

    def _discard(self, *, is_interrupted: bool = False) -> None:
        for sink in self._sinks.values():
            sink.abandoned = True
            if sink.staged:
                sink.staged.unlink(missing_ok=True)
        if is_interrupted:
            return  # closing would wait for any thread that is stuck on a full pipe
        self._closing.close()
        for sink in self._sinks.values():
            sink.close()


class _Sink(io.RawIOBase):
    """The bottom of an output's streams. Its errors name the file as the user did."""

    def __init__(self, path: str) -> None:
        self._label = "stdout" if path == "-" else path
        self._target = Path(os.path.realpath(path))
        self.staged: Path | None = None
        self.dispensable = self.abandoned = False
        try:
            self._descriptor = self._open(path)
        except OSError as error:
            super().close()
            raise OSError(error.errno, error.strerror, path) from None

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
        self.staged = self._target.with_name(f".seqentropy-{os.urandom(6).hex()}.part")
        mode = stat.S_IMODE(older.st_mode) if older else 0o666
        descriptor = os.open(self.staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        if older:
            with contextlib.suppress(OSError):  # some file systems have no modes
                os.fchmod(descriptor, mode)
        return descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.abandoned else os.write(self._descriptor, data)
        except OSError as error:
            if not (self.dispensable and error.errno == errno.EPIPE):
                raise OSError(error.errno, error.strerror, self._label) from None
            self.abandoned = True
            return len(data)

    def close(self) -> None:
        if not self.closed:
            super().close()
            os.close(self._descriptor)

    def publish(self) -> None:
        if self.staged:
            self.staged.replace(self._target)


def _refuse_clashes(outputs: list[str], inputs: Iterable[str]) -> None:
    read = {_identity(path, sys.stdin) for path in inputs if path == "-" or os.path.lexists(path)}
    written = set()
    for path in ("-" if path == "/dev/stdout" else path for path in outputs):
        identity = _identity(path, sys.stdout)
        name = "stdout" if path == "-" else f"'{path}'"
        if identity is not None and identity in read:
            raise OptionError(f"{name} is also an input, and would be lost. Choose another name.")
        if (identity or path) in written and path != os.devnull:
            raise OptionError(f"Two outputs would go to {name}. Give each a file of its own.")
        written.add(identity or path)


def _identity(path: str, standard: Any) -> object:
    """Return what all names of one file share, or `None` for a pipe or device."""
    try:
        status = os.fstat(standard.fileno()) if path == "-" else Path(path).stat()
    except OSError:
        return None if path == "-" else os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
