from .alignment.structure import ResidueScores as ResidueScores
from .alignment.structure import structure_scores as structure_scores
from .io.structures import Model as Model
from .io.structures import read_model as read_model
