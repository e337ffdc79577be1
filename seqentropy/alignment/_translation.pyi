from seqentropy._support.arrays import Bytes, Ints

def read_triplets(letters: Bytes, codes: Bytes, columns: Ints, flips: Bytes) -> Bytes:
    """Give each row a byte for each codon, whose three `columns` are read through `codes`.

    Three bases give 0 to 63, with the bits of `flips` inverted. Three equal codes of 4 or more
    give 60 plus that code, and anything else gives 65.
    """
