"""Which columns make each codon of each gene, and what its triplets mean."""

import itertools
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bools, Bytes, Ints, concatenated_ranges
from seqentropy.alignment._codons import read_triplets
from seqentropy.alignment.counts import Coding
from seqentropy.alignment.genes import Gene, Part
from seqentropy.alignment.reference import Numbering
from seqentropy.alphabet import DNA, PROTEIN
from seqentropy.errors import InputError, OptionError, quoted_list, warn

AMINO_ACIDS = PROTEIN.residues + "*"
TRIPLETS = Coding(np.minimum(np.arange(256), 65).astype(np.uint8), 64)

_COMPLEMENTS = [0b110000, 0b001100, 0b000011]
"""Inverting a base's two bits complements it."""


@dataclass(frozen=True, eq=False)
class Frames:
    """The codons of all genes end to end."""

    source: str
    genes: tuple[Gene, ...]
    gene: Ints
    number: Ints
    columns: Ints
    """Three for each codon."""
    flips: Bytes

    @classmethod
    def of(cls, genes: tuple[Gene, ...], numbering: Numbering, source: str) -> "Frames":
        if uneven := [gene.name for gene in genes if len(gene.bases()[0]) % 3]:
            warn(f"bases are left over after the last codon of {quoted_list(uneven)}.", file=source)
        positions, minus = zip(*map(_whole_codons, genes), strict=True)
        lengths = np.array(list(map(len, positions)))
        if not lengths.any():
            raise InputError("there is not one whole codon.")
        # A reference that counts down is the reverse complement of the annotated strand.
        complemented = np.concatenate(minus) ^ numbering.counts_down
        return cls(
            source,
            genes,
            gene=np.repeat(np.arange(len(genes)), lengths),
            number=concatenated_ranges(np.ones_like(lengths), lengths),
            columns=numbering.columns_at(np.concatenate(positions)),
            flips=(complemented @ _COMPLEMENTS).astype(np.uint8),
        )

    def triplets_of(self, letters: Bytes) -> Bytes:
        """Give rows a column for each codon, coded as `TRIPLETS`."""
        return read_triplets(np.ascontiguousarray(letters), DNA.codes, self.columns, self.flips)

    def translated(self, triplets: Ints, genetic_code: int | None) -> Ints:
        """Turn counts by group, codon and triplet into counts of `AMINO_ACIDS`."""
        codes = np.array([genetic_code or gene.genetic_code or 1 for gene in self.genes])[self.gene]
        amino_acids = np.zeros((*triplets.shape[:2], len(AMINO_ACIDS)), np.int64)
        for code in np.unique(codes).tolist():
            for triplet, state in enumerate(translation(code)):
                amino_acids[:, codes == code, state] += triplets[:, codes == code, triplet]
        return amino_acids

    def check(self, amino_acids: Ints) -> None:
        """Stops before a gene's end betray a wrong frame. Codons that few rows have are ignored."""
        counted = amino_acids.sum(axis=1)
        solid = np.flatnonzero(counted > counted.max() // 2)
        inner = solid[:-1][self.gene[solid[:-1]] == self.gene[solid[1:]]]
        stops = inner[amino_acids[inner].argmax(axis=1) == AMINO_ACIDS.index("*")]
        firsts = stops[np.unique(self.gene[stops], return_index=True)[1]]
        places = quoted_list(
            f"{self.genes[self.gene[x]].name} codon {self.number[x]}" for x in firsts
        )
        if 2 * len(firsts) > len(self.genes):
            raise InputError(
                f"the consensus has a stop at {places}, so the reading frame looks wrong. "
                "Check `genes`, `reference` and `genetic_code`."
            )
        if len(firsts):
            warn(f"the consensus has a stop at {places}.", file=self.source)


def one_frame(name: str, numbering: Numbering) -> Gene:
    """Take a whole alignment as one gene."""
    return Gene(name, (Part(min(numbering.ends), max(numbering.ends), numbering.counts_down),))


def translation(genetic_code: int) -> list[int]:
    """Return the state that each of the 64 triplets stands for."""
    from Bio.Data.CodonTable import unambiguous_dna_by_id as tables

    if genetic_code not in tables:
        known = ", ".join(map(str, tables))
        raise OptionError(f"There is no genetic code {genetic_code!r}. NCBI's are {known}.")
    triplets = map("".join, itertools.product(DNA.residues, repeat=3))
    return [AMINO_ACIDS.index(tables[genetic_code].forward_table.get(x, "*")) for x in triplets]


def _whole_codons(gene: Gene) -> tuple[Ints, Bools]:
    positions, minus = gene.bases()
    whole = len(positions) // 3 * 3
    return positions[:whole].reshape(-1, 3), minus[:whole].reshape(-1, 3)
