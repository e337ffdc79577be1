from seqentropy._support.arrays import Bytes, Floats, Ints

def information_with_later(
    codes: Bytes, weights: Ints, totals: Ints, c_log_c: Floats, column: int, order: Ints
) -> Floats:
    """Return the mutual information in nats of one column with each later one.

    `totals` is the summed weight by column and state. The last state is missing data, and a row
    that has it in either column is left out of that pair. `c_log_c` tabulates small counts.
    `order` sorts the rows by their state in this column.
    """
