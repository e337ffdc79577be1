"""Compressing an output as its suffix asks."""

import io
import struct
import sys
from typing import Any, BinaryIO, cast

_BGZF_BLOCK_BYTES = 65_280
"""Few enough that a block stays under BGZF's limit of 64 KiB even if compression enlarges it."""
_BGZF_HEADER = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0"
_EMPTY_DEFLATE = b"\x03\0"


def compressing(stream: BinaryIO, compression: str) -> BinaryIO:
    """Wrap a stream in "gz", "bz2", "xz" or "zst". Closing the wrapper leaves the stream open."""
    if compression == "gz":
        return cast(BinaryIO, _BgzfWriter(stream))
    if compression == "zst":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        # Without a checksum, most damage to a file is read back as other data.
        options: dict[int, int] = {zstd.CompressionParameter.checksum_flag: 1}
        return cast(BinaryIO, zstd.ZstdFile(stream, "w", options=options))
    from xopen import xopen

    # With threads of its own, the compressed bytes would vary from run to run.
    return xopen(stream, "wb", format=compression, threads=0)


class _BgzfWriter(io.BufferedIOBase):
    """Writes gzip in blocks, which any gzip reader takes and samtools and tabix can index."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._pending = stream, bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        view = memoryview(data)
        rest = view.cast("B") if view.nbytes else memoryview(b"")
        while len(rest) >= (room := _BGZF_BLOCK_BYTES - len(self._pending)):
            self._pending += rest[:room]
            self._write_pending()
            rest = rest[room:]
        self._pending += rest
        return view.nbytes

    def close(self) -> None:
        if not self.closed:
            super().close()
            if self._pending:
                self._write_pending()
            self._write_pending()  # an empty block marks the end

    def _write_pending(self) -> None:
        from isal import isal_zlib

        data, self._pending = self._pending, bytearray()
        deflated = isal_zlib.compress(data, 1, wbits=-15) if data else _EMPTY_DEFLATE
        trailer = struct.pack("<II", isal_zlib.crc32(data), len(data))
        size = len(_BGZF_HEADER) + 2 + len(deflated) + len(trailer)
        self._stream.write(b"".join([_BGZF_HEADER, struct.pack("<H", size - 1), deflated, trailer]))
