import numpy as np
from numpy.typing import NDArray

def count_matches(
    templates: NDArray[np.int32], length: int, first: int, end: int, only_total: bool
) -> NDArray[np.int32]:
    """For templates `first` to `end`, count those that match in the first `length` values.

    `templates` come from `gather_templates`, sorted by their cells. A template matches itself.
    With `only_total`, half the work is saved, and only the sum over all templates is right.
    """
