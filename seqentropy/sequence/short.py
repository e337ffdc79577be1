"""A quick way in for one short sequence, where packing would cost more than measuring.

It takes only letters that need no tidying, no warning and no doubtful guess. All others go through
`as_batch`, so the checks and the results are the same.
"""

from typing import Any

import numpy as np

from seqentropy.alphabet import ALPHABETS, DNA, PROTEIN, PROTEIN_ONLY, Alphabet
from seqentropy.sequence._letters import count_kinds
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.foreign_records import carried_alphabet, is_sequence, letters_of
from seqentropy.sequence.records import as_batch

LONGEST = 10_000

# Bases, letters of protein alone, letters of either, and those that tell nothing. A small o or q
# is left out, since the text may then be BioMart's "Sequence unavailable".
_GROUPS = (
    "ACGTUacgtu",
    PROTEIN_ONLY - set("oq"),
    "BDHKMRSVWYbdhkmrsvwy",
    "NXnx-*",
)
_KINDS = bytes(
    next((kind for kind, group in enumerate(_GROUPS) if chr(byte) in group), len(_GROUPS))
    for byte in range(256)
)


def short_sequence(sequence: Any, alphabet: str) -> tuple[str, Alphabet] | None:
    """Return the letters and the alphabet of a sequence that is short and leaves no doubt."""
    if alphabet not in ALPHABETS:
        return None
    text, stated = sequence, ALPHABETS[alphabet]
    if type(sequence) is not str:
        if not is_sequence(sequence) or len(getattr(sequence, "seq", None) or "") > LONGEST:
            return None
        text, stated = str(letters_of(sequence)), stated or carried_alphabet(sequence)
    if len(text) > LONGEST or not text.isascii():
        return None
    bases, of_protein, of_either, neutral = count_kinds(text, _KINDS)
    if bases + of_protein + of_either + neutral < len(text):
        return None
    if stated:
        return text, stated
    if bases and not (of_protein or of_either):
        return text, DNA
    return (text, PROTEIN) if of_protein and bases < 2 * (of_protein + of_either) else None


def one_batch(sequence: Any, alphabet: str) -> Batch:
    """Do as `as_batch`, for a caller that needs no id."""
    if not (short := short_sequence(sequence, alphabet)):
        return as_batch(sequence, alphabet)
    text, own = short
    letters, offsets = np.frombuffer(text.encode(), np.uint8), np.array((0, len(text)))
    return Batch("", own, ("1",), letters, offsets, frozenset(text))
