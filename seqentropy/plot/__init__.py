"""Results to figures. Each function returns its matplotlib `Figure`, and needs no display."""

# Imported at once, because a function that shares its module's name must replace it here.
from seqentropy.plot.conservation import conservation
from seqentropy.plot.conserved import conserved
from seqentropy.plot.covariation import covariation
from seqentropy.plot.diversity import diversity
from seqentropy.plot.figure_options import FigureOptions, check_options
from seqentropy.plot.gains import gains
from seqentropy.plot.genome import genome
from seqentropy.plot.histograms import distribution, scores
from seqentropy.plot.logo import logo
from seqentropy.plot.multiscale import multiscale
from seqentropy.plot.tree import tree
from seqentropy.plot.trim import trim
from seqentropy.plot.windows import windows

__all__ = [
    "FigureOptions",
    "check_options",
    "conservation",
    "conserved",
    "covariation",
    "distribution",
    "diversity",
    "gains",
    "genome",
    "logo",
    "multiscale",
    "scores",
    "tree",
    "trim",
    "windows",
]
