import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Bytes, Ints

def mark_end_gaps(letters: Bytes, codes: Bytes, gap: int, mark: int) -> None:
    """Overwrite with `mark` the gaps before each row's first letter and after its last."""

def states_at(letters: Bytes, columns: Ints, codes: Bytes) -> Bytes:
    """Return ``codes[letters[:, columns]]`` in one step."""

def assign_slots(
    letters: Bytes, model: Bytes, codes: Bytes, slots: NDArray[np.int32], used: int
) -> int:
    """Give the next free slot to each column where a row first differs from `model` in state.

    Slot 0 means none, so `used` starts at 1. Returns its new value.
    """

def count_differences(
    letters: Bytes,
    model: Bytes,
    codes: Bytes,
    slots: NDArray[np.int32],
    weights: Ints,
    groups: Ints,
    counts: Ints,
) -> None:
    """Add each row's weight to ``counts[group, slot, state]``, wherever it differs from `model`.

    Stretches equal to the model are skipped, so the count of its own state is left incomplete.
    """
