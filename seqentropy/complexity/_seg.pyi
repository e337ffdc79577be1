import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Bytes, Ints

def mark_seg(
    codes: NDArray[np.int32],
    offsets: Ints,
    window: int,
    low: float,
    high: float,
    c_log_c: Ints,
    rise: Ints,
    unit: float,
    ln_factorial: Ints,
    marks: Bytes,
) -> None:
    """Set `marks` to 1 under each record's segments (Wootton and Federhen 1993), as segmasker does.

    `codes` count the residues from 1, and are 0 for every other letter.
    """
