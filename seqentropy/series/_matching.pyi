import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Floats, Ints

def reaches(ascending: Floats, tolerance: float) -> NDArray[np.int32]:
    """For each value, return the half-open range of the values within `tolerance` of it."""

def count_inside(points: NDArray[np.int32], boxes: NDArray[np.int32], span: int) -> Ints:
    """Count the points in each box: in row 0 ignoring the last axis, in row 1 on all axes.

    A box has a half-open range for each axis. Coordinates lie below `span`, and no two points
    share one on the same axis.
    """
