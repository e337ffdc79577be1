from .io.alignments import read_alignment as read_alignment
from .io.alignments import read_alignments as read_alignments
from .io.annotations import read_genes as read_genes
from .io.sequences import read_sequences as read_sequences
