"""Other libraries' alignments, and matrices of letters, as rows. None of those is imported."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from seqentropy.errors import InputError
from seqentropy.sequence.records import is_sequence, several


def foreign_rows(alignment: Any) -> Iterator[Any]:
    """Return the rows of whatever holds an alignment, each as some kind of sequence."""
    if hasattr(alignment, "coordinates"):  # Bio.Align, whose records lack their gaps
        return (
            _record(row, getattr(record, "id", None), getattr(record, "annotations", {}))
            for row, record in zip(alignment, alignment.sequences, strict=True)
        )
    if hasattr(alignment, "get_gapped_sequences"):  # Biotite
        rows = zip(alignment.get_gapped_sequences(), alignment.sequences, strict=True)
        return (_record(row, None, _molecule_type(sequence)) for row, sequence in rows)
    if hasattr(alignment, "iter_positions"):  # scikit-bio, whose labels are 0, 1, ... unless set
        return (
            _record(
                str(row), x if isinstance(x, str) else row.metadata.get("id"), _molecule_type(row)
            )
            for x, row in zip(alignment.index, alignment, strict=True)
        )
    if getattr(alignment, "ndim", 1) == 2 or hasattr(alignment, "columns"):
        return _matrix_rows(alignment)
    if is_sequence(alignment) or not isinstance(alignment, Iterable):
        raise InputError(
            "An alignment is a list of sequences, a matrix of letters or another library's "
            f"alignment, not a {type(alignment).__name__}. To measure a file, pass it to "
            "read_alignment first."
        )
    return (_joined(x) if type(x) in (list, tuple, np.ndarray) else x for x in several(alignment))


def _matrix_rows(matrix: Any) -> Iterator[Any]:
    """Take an array or a data frame. The labels of its rows name them, if they are text."""
    rows = np.asarray(matrix)
    labels = getattr(matrix, "index", [None] * len(rows))
    for label, row in zip(labels, rows, strict=True):
        yield _record(_joined(row), label, {}) if isinstance(label, str) else _joined(row)


def _joined(row: Any) -> str:
    """Join a row of single letters, given as text or as bytes."""
    cells = np.asarray(row)
    if cells.dtype == object and all(isinstance(cell, str | bytes) for cell in cells.ravel()):
        cells = np.array(cells.tolist())
    if cells.ndim == 1 and cells.dtype in ("U1", "S1", "uint8"):
        codes = np.ascontiguousarray(cells).view("uint32" if cells.dtype == "U1" else "uint8")
        # A blank or a digit would be skipped as layout, and shift the columns after it.
        if ((codes > ord(" ")) & (codes < 128) & ((codes < ord("0")) | (codes > ord("9")))).all():
            return codes.astype(np.uint8).tobytes().decode()
    raise InputError(
        "Each cell of a matrix of letters must hold one letter, with '-' for a gap. "
        "Of a table with a column of sequences, pass that column."
    )


def _molecule_type(sequence: object) -> dict[str, str]:
    kind = type(sequence).__name__
    is_nucleotide = kind.startswith(("DNA", "RNA", "Nucleotide"))
    return {"molecule_type": "protein" if "Protein" in kind else "DNA" if is_nucleotide else ""}


def _record(letters: str, name: str | None, annotations: dict[str, Any]) -> Any:
    from Bio.Seq import Seq
    from Bio.SeqRecord import SeqRecord

    return SeqRecord(Seq(letters), name, annotations=annotations)
