from seqentropy._support.arrays import Bytes, Ints

def read_triplets(letters: Bytes, codes: Bytes, columns: Ints, flips: Bytes) -> Bytes:
    """Give each row's codons as three digits in base 4, or 65 where one is not a base.

    `columns` holds each codon's three columns. The bits set in `flips` are inverted, which
    complements a base.
    """
