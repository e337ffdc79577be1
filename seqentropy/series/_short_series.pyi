from seqentropy._support.arrays import Floats, Ints

def count_pairs_directly(
    values: Floats, order: Ints, m: int, delay: int, tolerance: float
) -> tuple[int, int]:
    """Count the pairs that match at length `m` and at ``m + 1``. `order` sorts the values."""
