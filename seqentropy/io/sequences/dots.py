"""Dots that mean "as in the first row", which MEGA, BioEdit and PAML write."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from seqentropy._support.arrays import Bools, Bytes
from seqentropy.alphabet import Alphabet
from seqentropy.errors import InputError
from seqentropy.sequence.batch import Batch

REMARK = "dots are read as the first row's letters"
_DOT = ord(".")
_WIDEST = 1 << 24
"""Anything longer is a chromosome, which is not worth a copy."""


def fill_dots(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Put the first row's letters in place of the dots, where that is what they mean.

    The sign: rows are equally long, the first has no dot, others have dots under its residues, and
    none of those ever repeats its letter. The first batch with dots decides for the file.
    """
    first: Bytes | None = None
    is_filling = is_spelled_out = False
    for number, batch in enumerate(batches):
        if number == 0 and len(batch) and 0 < batch.lengths[0] <= _WIDEST:
            first = batch.letters_of(0).copy()
        if first is None or (batch.lengths != len(first)).any():
            if is_filling and "." in batch.seen:
                raise _inconsistent(batch, "the rows differ in length")
            first = None
        elif "." in batch.seen:
            rows = batch.letters.reshape(len(batch), -1)
            dotted = (rows == _DOT).any(axis=1)
            repeats = _repeats(rows, first, batch.alphabet)
            is_spelled_out |= bool(repeats[number == 0 :].any())
            if (repeats & dotted).any():
                if is_filling:
                    name = batch.ids[np.argmax(repeats & dotted)]
                    raise _inconsistent(batch, f"'{name}' has both dots and that row's letters")
                first = None
            elif is_filling or _stand_for_letters(rows[dotted], first, batch, is_spelled_out):
                is_filling, letters = True, np.where(rows == _DOT, first, rows).ravel()
                batch = dataclasses.replace(
                    batch,
                    letters=letters,
                    seen=batch.seen - {"."} | set(map(chr, np.unique(first).tolist())),
                    remarks=(*batch.remarks, REMARK),
                )
        elif not is_spelled_out:
            rows = batch.letters.reshape(len(batch), -1)[number == 0 :]
            is_spelled_out = bool(_repeats(rows[:1], first, batch.alphabet).any())
        yield batch


def _repeats(rows: Bytes, first: Bytes, alphabet: Alphabet) -> Bools:
    """Say of each row whether it ever has the first row's residue."""
    codes = alphabet.codes[first]
    return np.asarray(((alphabet.codes[rows] == codes) & (codes < alphabet.size)).any(axis=1))


def _stand_for_letters(dotted: Bytes, first: Bytes, batch: Batch, is_spelled_out: bool) -> bool:
    is_residue = batch.alphabet.codes < batch.alphabet.size
    if _DOT in first or not ((dotted == _DOT) & is_residue[first]).any():
        return False
    # Beside rows that are spelled out, a row of nothing but dots is an empty one.
    return not is_spelled_out or bool(is_residue[dotted].any())


def _inconsistent(batch: Batch, finding: str) -> InputError:
    return InputError(
        f"earlier dots stand for the first row's letters, but {finding}. "
        "Write gaps as '-', and letters in full.",
        file=batch.source,
    )
