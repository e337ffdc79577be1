from seqentropy._support.arrays import Bytes, Ints

def pack(texts: list[str], keep: Bytes) -> tuple[Bytes, Ints, Bytes]:
    """Join the bytes of `texts` for which `keep` is 1.

    Returns the joined letters, the offsets of the texts in them, and which of the 256 bytes
    occurred, kept or not.
    """
