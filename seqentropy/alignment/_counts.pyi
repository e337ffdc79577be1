from seqentropy._support.arrays import Bytes, Ints

def count_departures(
    letters: Bytes,
    model: Bytes,
    codes: Bytes,
    weights: Ints,
    groups: Ints,
    gap: int,
    end_gap: int,
    counts: Ints,
) -> None:
    """Add each row's weight to ``counts[group, column, code]``, but skip stretches like `model`.

    Whatever a column then lacks of its group's total weight belongs to the model's letter.
    Gaps at a row's ends are counted under `end_gap`.
    """
