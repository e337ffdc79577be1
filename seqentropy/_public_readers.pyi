from .io.alignments import read_alignment as read_alignment
from .io.alignments import read_alignments as read_alignments
from .io.alignments import stream_alignment as stream_alignment
from .io.alignments import stream_alignments as stream_alignments
from .io.annotations import read_genes as read_genes
from .io.sequences import read_sequences as read_sequences
