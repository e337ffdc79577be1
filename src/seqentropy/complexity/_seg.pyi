from seqentropy.arrays import Bytes, Ints

def mark_seg(
    codes: Bytes,
    starts: Ints,
    lengths: Ints,
    window: int,
    low: float,
    high: float,
    c_log_c: Ints,
    rise: Ints,
    unit: float,
    ln_factorial: Ints,
    marks: Bytes,
) -> None:
    """Set `marks` to 1 under each span's segments (Wootton and Federhen 1993), as segmasker does.

    `codes` are 20 for every letter that is no residue.
    """
