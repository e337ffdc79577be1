"""Writing one stream of results to several files in one pass."""

import contextlib
import contextvars
import queue
import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from seqentropy.complexity.filtered import FilteredReads, FilterStats
from seqentropy.complexity.masked import MaskedRecords
from seqentropy.errors import warn
from seqentropy.io.outputs import INTERRUPTIONS, Output, Target, open_outputs
from seqentropy.io.streams import uncompressed_name
from seqentropy.io.write import write

_BLOCKS_WAITING = 8


def write_masked(
    blocks: Iterable[MaskedRecords],
    path: Target,
    *,
    format: str | None = None,
    summary: Target | None = None,
    threads: int | None = None,
) -> None:
    """Write masked records, or their regions, and a table of how much of each was masked.

    Parameters
    ----------
    blocks
        What `stream_mask` returns.
    path, format, threads
        As for `write`.
    summary
        The file for the table. Both files appear whole and together, or not at all.

    Returns
    -------
    None

    Examples
    --------
    >>> import seqentropy as se
    >>> blocks = se.stream_mask(se.read_sequences("data/lambda.fa"))
    >>> se.write_masked(blocks, "masked.fa", summary="summary.tsv")
    >>> se.read_table("summary.tsv")["regions"]
    array([17.])
    """
    with open_outputs({"records": path, "summary": summary}) as outputs:
        records = outputs.pop("records")
        with _writer_threads(outputs, threads) as writers:

            def summarised(block: MaskedRecords) -> MaskedRecords:
                for writer in writers.values():
                    writer.add(block.summary)
                return block

            write(map(summarised, blocks), records, format=format, threads=threads)


def write_filtered(
    blocks: Iterable[FilteredReads],
    path: Target,
    *,
    output_mates: Target | None = None,
    rejected: Target | None = None,
    scores: Target | None = None,
    report: Target | None = None,
    sample: str | None = None,
    threads: int | None = None,
) -> FilterStats:
    """Write all that `filter` writes. The files appear whole and together, or not at all.

    Parameters
    ----------
    blocks
        What `stream_filter` returns.
    path
        The file for the reads that are kept.
    output_mates
        The file for their second mates. Without it, pairs are interleaved.
    rejected
        The file for the reads that are dropped, with pairs interleaved.
    scores
        The file for a table of every read's score.
    report
        The file for MultiQC, which finds it if its name ends in _mqc.json.
    sample
        The sample's name in the report: by default the report's own name, without that ending.
    threads
        As for `write`.

    Returns
    -------
    FilterStats

    Examples
    --------
    >>> import seqentropy as se
    >>> pairs = [se.read_sequences(f"data/synthetic_R{mate}.fq.gz") for mate in (1, 2)]
    >>> stats = se.write_filtered(se.stream_filter(*pairs), "R1.fq", output_mates="R2.fq")
    >>> stats.counts["Kept"]
    1914
    """
    # The keys are the attributes of a block that each file gets.
    kept = "kept" if output_mates is None else "first_mates"
    targets = {"second_mates": output_mates, kept: path, "rejected": rejected, "scores": scores}
    with open_outputs({**targets, "report": report}) as outputs:
        multiqc, stats = outputs.pop("report", None), FilterStats()
        with _writer_threads(outputs, threads) as writers:
            for block in map(stats.add, blocks):
                for part, writer in writers.items():
                    writer.add(block if part == "kept" else getattr(block, part))
                source = block.mates[0].batch.source
                stats.sample = sample or _sample_name(multiqc, source)
        if multiqc:
            if not multiqc.path.endswith("_mqc.json"):
                warn(f"MultiQC will find {multiqc.path} only if its name ends in _mqc.json.")
            write(stats, multiqc)
    return stats


def _sample_name(report: Output | None, source: str) -> str:
    """Reads are often all called R1.fq.gz, so their name serves only if the report has none."""
    own = ""
    if report and report.path != "-" and not report.path.startswith("/dev/"):
        own = uncompressed_name(report.path).stem.removesuffix("_mqc")
    return own or uncompressed_name(source).stem or "reads"


class _WriterThread:
    """Writes on a thread of its own, since one program may read two of our pipes in turn."""

    def __init__(self, output: Output, threads: int | None) -> None:
        self._waiting: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._room = threading.Semaphore(_BLOCKS_WAITING)
        self.error: BaseException | None = None
        arguments = self._write, output, threads
        self.thread = threading.Thread(
            target=contextvars.copy_context().run, args=arguments, daemon=True
        )
        self.thread.start()

    def add(self, block: Any) -> None:
        self._room.acquire()
        if self.error:
            raise self.error
        self._waiting.put(block)

    def end(self) -> None:
        self._waiting.put(None)

    def _write(self, output: Output, threads: int | None) -> None:
        def taken() -> Any:
            block = self._waiting.get()
            self._room.release()
            return block

        try:
            write(iter(taken, None), output, threads=threads)
            output.stream.flush()
        except BaseException as error:
            self.error = error
            self._room.release()


@contextlib.contextmanager
def _writer_threads(
    outputs: Mapping[str, Output], threads: int | None
) -> Iterator[dict[str, _WriterThread]]:
    writers = {name: _WriterThread(output, threads) for name, output in outputs.items()}
    is_interrupted = False
    try:
        yield writers
    except INTERRUPTIONS:
        is_interrupted = True
        raise
    finally:
        # All must be flushing before any is waited for. After Ctrl-C, none is waited for.
        for writer in writers.values():
            writer.end()
        if not is_interrupted:
            for writer in writers.values():
                writer.thread.join()
    for writer in writers.values():
        if writer.error:
            raise writer.error
