from seqentropy._support.arrays import Ints, Texts

def site_labels(positions: Ints, insertions: Ints) -> Texts:
    """Spell each position, as ``41+2`` where its insertion is not 0. A genome has millions."""
