from seqentropy._support.arrays import Bytes, Floats, Ints

ROWS_PER_BLOCK: int

def sum_earnings(letters: Bytes, codes: Bytes, earnings: Floats) -> Floats:
    """Add up ``earnings[column, code]`` along each row."""

def count_neighbours(rows: Bytes, blocks: Bytes, block: int, allowed: int) -> Ints:
    """Pair one block's rows with every later row, and count each row's close pairs.

    `blocks` holds the same states as `rows`, by block, column and row within the block. A pair
    is close if it differs in at most `allowed` columns.
    """
