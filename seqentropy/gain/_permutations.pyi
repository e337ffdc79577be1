import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Floats, Ints

def bits_gained(
    rows: Ints,
    ends: Ints,
    labellings: NDArray[np.int16],
    classes: int,
    numeric: bool,
    c_log_c: Floats,
) -> Floats:
    """Return an attribute's gain times its known rows, under each labelling of the rows.

    `rows` are the known ones by ascending value, and `ends` says where each value's end. A
    numeric attribute is cut once, at its best place.
    """
