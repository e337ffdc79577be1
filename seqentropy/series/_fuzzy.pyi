from seqentropy._support.arrays import Floats

def similarity(templates: Floats, first: int, end: int, per_tolerance: float) -> float:
    """Sum exp(-(distance / tolerance)²) from templates `first` to `end` to every later one.

    `templates` has a row for each coordinate and a column for each template.
    """
