from .alignment.features import Feature as Feature
from .alignment.genes import Gene as Gene
from .alignment.structure import ResidueScores as ResidueScores
from .alignment.structure import structure_scores as structure_scores
from .io.annotations.features import read_features as read_features
from .io.structures import Model as Model
from .io.structures import read_model as read_model
