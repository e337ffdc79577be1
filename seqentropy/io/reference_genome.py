"""The genome that reads are aligned to, as a FASTA file with an index that fits it."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from seqentropy._support.spool import errors_in_temporary_folder
from seqentropy.alignment.alignment_options import Selection
from seqentropy.errors import InputError, quoted_list
from seqentropy.io.fasta_index import open_index
from seqentropy.io.sequences import read_batches, read_sequences
from seqentropy.io.streams import StrPath, source_name

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord

    from seqentropy._support.arrays import Bytes


@dataclass(frozen=True)
class ReferenceFile:
    """A file of reference sequences. Each loop over it reads its records anew."""

    path: StrPath

    def __iter__(self) -> Iterator["SeqRecord"]:
        # Only the letters matter, and any letters may be protein.
        return read_sequences(self.path, alphabet="protein")


class GenomeFile:
    def __init__(self, path: str, source: str) -> None:
        import pysam

        self.path, self._source, self._file = path, source, pysam.FastaFile(path)
        self._lengths = dict(zip(self._file.references, self._file.lengths, strict=True))

    def require(self, name: str, length: int) -> None:
        if (found := self._lengths.get(name)) == length:
            return
        has = f"{found:,} there" if found is not None else f"only {quoted_list(self._lengths, 4)}"
        raise InputError(
            f"the reads are aligned to '{name}', of {length:,} bases, but {self._source} has "
            f"{has}. Give `reference` the genome that they were aligned to."
        )

    def letters(self, name: str, start: int, end: int) -> str:
        return self._file.fetch(name, start, end).upper().replace("U", "T")

    def close(self) -> None:
        self._file.close()


@contextlib.contextmanager
def open_genome(selection: Selection) -> Iterator[GenomeFile]:
    """Open the reference by its own index, or else copy it to a temporary folder and index that.

    htslib would write an index beside a file that has none, and trust one that is out of date.
    """
    reference, source = selection.reference, "the reference"
    if isinstance(reference, ReferenceFile) and Path(reference.path).is_file():
        source = source_name(reference.path)
        if open_index(reference.path, (), "protein"):
            with contextlib.closing(GenomeFile(os.path.abspath(reference.path), source)) as genome:  # noqa: PTH100
                yield genome
            return
        records: Iterable[tuple[str, Bytes]] = (
            (name, batch.letters_of(number))
            for batch in read_batches(reference.path, "protein", "auto")
            for number, name in enumerate(batch.ids)
        )
    else:  # a pipe can be read only once, however many samples there are
        records = ((row.ids[0], row.letters[0]) for row in selection.reference_records)
    with tempfile.TemporaryDirectory() as folder:
        _write_fasta(records, path := Path(folder, "genome.fa").absolute(), source)
        with contextlib.closing(GenomeFile(str(path), source)) as genome:
            yield genome


def _write_fasta(records: Iterable[tuple[str, "Bytes"]], path: Path, source: str) -> None:
    """Write each record on one line, and the index with it."""
    index: dict[str, str] = {}
    with path.open("wb") as fasta:
        for name, letters in records:
            if name in index:
                raise InputError(f"{source} has two sequences that are named '{name}'.")
            with errors_in_temporary_folder():
                fasta.write(f">{name}\n".encode(errors="replace"))
                size = len(letters)
                index[name] = f"{name}\t{size}\t{fasta.tell()}\t{size}\t{size + 1}\n"
                fasta.writelines([letters.data, b"\n"])
                fasta.flush()
    Path(f"{path}.fai").write_bytes("".join(index.values()).encode(errors="replace"))
