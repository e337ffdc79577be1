"""The writing that commands did before `seqentropy.write`."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from seqentropy.io.outputs import Outputs
from seqentropy.io.streams import suffix_of
from seqentropy.io.write import write
from seqentropy.io.writers.delimited import encode_text, write_table
from seqentropy.results import Columns

_SUFFIXES = {".tsv": "tsv", ".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"}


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
        write_table(
            blocks,
            self.outputs[path].stream,
            format_for(path, stated),
            in_full=in_full,
            threads=self._threads,
        )

    def text(self, text: str, path: str) -> None:
        self.outputs[path].stream.write(encode_text(text))

    def figure(self, figure: Any, path: str) -> None:
        write(figure, self.outputs[path])


def format_for(path: str, stated: str | None, own: Mapping[str, str] | None = None) -> str:
    return stated or {**_SUFFIXES, **(own or {})}.get(suffix_of(path), "tsv")
