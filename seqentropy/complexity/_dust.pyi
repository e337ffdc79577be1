import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Bytes, Ints

def mark_dust(
    letters: Bytes,
    offsets: Ints,
    codes: Bytes,
    most_repeats: NDArray[np.uint16],
    marks: Bytes,
) -> None:
    """Set `marks` to 1 under the perfect stretches of each record (Morgulis and others 2006).

    A stretch of n triplets passes if it has more than ``most_repeats[n]`` equal pairs. The
    table's length bounds n.
    """
