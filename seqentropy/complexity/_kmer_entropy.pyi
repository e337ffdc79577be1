from seqentropy._support.arrays import Bytes, Floats, Ints

def mark_windows(
    letters: Bytes,
    offsets: Ints,
    codes: Bytes,
    width: int,
    k: int,
    rise: Ints,
    least_total: int,
    marks: Bytes,
) -> None:
    """Mark each window of bases alone whose k-mers' fixed-point Σ c log c reaches `least_total`."""

def mean_of_windows(
    letters: Bytes,
    offsets: Ints,
    codes: Bytes,
    width: int,
    k: int,
    c_log_c: Ints,
    rise: Ints,
    most: Ints,
    scale: Floats,
    single_precision: bool,
) -> Floats:
    """Average ``(most[n] - Σ c log c) × scale[n]`` over each read's windows of n counted k-mers.

    A window needs two such k-mers, and half of all, except in BBDuk's `single_precision`. A read
    with no such window gets NaN.
    """
