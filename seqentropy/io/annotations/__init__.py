"""Reading genes from GFF3, GTF, GenBank and EMBL, and domains and sites from GFF3 and BED."""

from seqentropy.io.annotations.features import read_features
from seqentropy.io.annotations.genes import read_genes

__all__ = ["read_features", "read_genes"]
