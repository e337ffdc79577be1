import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Floats, Ints

def rank_values(ascending: Floats, order: Ints, tolerance: float) -> NDArray[np.int32]:
    """Return a row for each value of a series: its rank, its reach and its cell, or -1 if missing.

    `order` sorts the series, and `ascending` holds its known values. The reach is the highest rank
    that matches. Values in one cell always match, and those two cells apart never do.
    """

def gather_templates(
    ranked: NDArray[np.int32], starts: Ints, length: int, delay: int
) -> NDArray[np.int32]:
    """Return the ranks, reaches and cells of the templates at `starts`, as 3 × length × starts."""
