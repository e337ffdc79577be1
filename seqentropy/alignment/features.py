"""Named stretches of a sequence, such as domains and active sites."""

from typing import NamedTuple


class Feature(NamedTuple):
    """A domain or a site, as `read_features` returns it.

    Attributes
    ----------
    sequence
        The name of the sequence that it lies on.
    name
        Its label. Empty if the file gives none.
    type
        GFF3's third column, such as "Domain" or "Binding site". Empty for BED.
    first, last
        Its positions, counted from 1 and both included. They are equal for a single site.
    """

    sequence: str
    name: str
    type: str
    first: int
    last: int
