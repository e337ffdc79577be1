from seqentropy._support.arrays import Bytes, Ints

def count_bytes(data: Bytes | bytes) -> Ints:
    """Count each of the 256 bytes."""
