import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Floats, Ints

def slide(
    words: NDArray[np.int32],
    highest: int,
    firsts: Ints,
    repeats: Ints,
    widths: Ints,
    spacing: int,
    c_log_c: Ints,
    rise: Ints,
    unit: float,
    counted: NDArray[np.int32] | None,
    entropy: Floats,
) -> None:
    """Fill `entropy`, and any `counted`, which starts as zeros, for runs of windows.

    Run `i` has ``repeats[i]`` windows of ``widths[i]`` words, `spacing` apart, from ``firsts[i]``.
    `c_log_c` and its differences `rise` are in fixed point, with `unit` to one unit of entropy.
    """
