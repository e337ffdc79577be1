"""Reading genes from GFF3, GTF, GenBank and EMBL, and domains and sites from GFF3 and BED."""

from seqentropy.io.annotations.genes import read_genes as read_genes
