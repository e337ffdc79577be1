import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Floats, Ints

def slide(
    kmers: NDArray[np.int32],
    highest: int,
    layout: Ints,
    k: int,
    spacing: int,
    c_log_c: Ints,
    rise: Ints,
    unit: float,
    skipped: NDArray[np.int32],
    entropy: Floats,
) -> None:
    """Fill `entropy`, and `skipped`, which starts as zeros, for runs of windows.

    A column of `layout` is a run's first offset, its number of windows and their width in letters.
    `c_log_c` and its differences `rise` are in fixed point, with `unit` to one unit of entropy.
    """
