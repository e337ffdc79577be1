"""Reading aligned nucleotides as codons, and codons as amino acids."""

import dataclasses
import functools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bools, Bytes, Ints, concatenated_ranges
from seqentropy.alignment._translation import read_triplets
from seqentropy.alignment.counts import Counts
from seqentropy.alignment.genes import Gene, Part
from seqentropy.alignment.numbering import Numbering
from seqentropy.alignment.rows import Alignment
from seqentropy.alignment.states import AMINO_ACIDS, END_GAP, TRIPLETS, states_of
from seqentropy.alphabet import DNA, PROTEIN
from seqentropy.errors import InputError, OptionError, quoted_list, warn

_BASES = np.where(np.arange(256) == END_GAP, 6, DNA.codes).astype(np.uint8)
_NOT_BASES = b"-X" + bytes([END_GAP])
"""What three gaps, a broken triplet and three end gaps are translated as."""
_COMPLEMENTS = np.array([0b110000, 0b001100, 0b000011], np.uint8)
"""Inverting a base's two bits complements it."""
_MOST_REAL_STOPS = 2


@dataclass(frozen=True, eq=False)
class Translation:
    """The codons of some genes end to end: where each lies, and what its triplets mean."""

    genes: tuple[Gene, ...]
    genome: Numbering
    gene: Ints
    """For each codon, an index into `genes`."""
    number: Ints
    """Its number in that gene, from 1."""
    columns: Ints
    """Its three columns, in reading order."""
    flips: Bytes
    table: Ints
    """Its row of `tables`."""
    tables: Bytes
    """The letter for each triplet, under each genetic code or exception in use."""

    @classmethod
    def of(
        cls, genes: tuple[Gene, ...], numbering: Numbering, genetic_code: int | None, file: str
    ) -> "Translation":
        bases = [gene.bases() for gene in genes]
        if uneven := [x.name for x, (own, _) in zip(genes, bases, strict=True) if len(own) % 3]:
            warn(f"bases are left over after the last codon of {quoted_list(uneven)}.", file=file)
        positions, minus = (
            np.concatenate([own[: len(own) // 3 * 3] for own in each]).reshape(-1, 3)
            for each in zip(*bases, strict=True)
        )
        if not len(positions):
            raise InputError("there is not one whole codon.")
        lengths = np.array([len(own) // 3 for own, _ in bases])
        tables: dict[bytes, int] = {}
        table = [_tables_of(*x, genetic_code, tables) for x in zip(genes, lengths, strict=True)]
        # A reference that counts down is the reverse complement of the annotated strand.
        complemented = minus ^ numbering.counts_down
        return cls(
            genes,
            numbering,
            gene=np.repeat(np.arange(len(genes)), lengths),
            number=concatenated_ranges(np.ones_like(lengths), lengths),
            columns=numbering.columns_at(positions),
            flips=complemented.view(np.uint8) @ _COMPLEMENTS,
            table=np.concatenate(table),
            tables=np.frombuffer(b"".join(tables), np.uint8).reshape(len(tables), -1),
        )

    def __len__(self) -> int:
        return len(self.number)

    def take(self, codons: Bools | Ints | slice) -> "Translation":
        by_codon = ("gene", "number", "columns", "flips", "table")
        return dataclasses.replace(self, **{x: getattr(self, x)[codons] for x in by_codon})

    def triplets_of(self, letters: Bytes) -> Bytes:
        """Give rows a byte for each codon, as `TRIPLETS` reads them."""
        return read_triplets(np.ascontiguousarray(letters), _BASES, self.columns, self.flips)

    def amino_acids_of(self, letters: Bytes) -> Bytes:
        """Translate rows. Three gaps are a gap, and any other broken triplet is X."""
        triplets = self.triplets_of(letters)
        usual = np.bincount(self.table).argmax()
        amino_acids, others = self.tables[usual][triplets], np.flatnonzero(self.table != usual)
        amino_acids[:, others] = self.tables[self.table[others], triplets[:, others]]
        return np.asarray(amino_acids)

    def amino_acid_counts(self, triplets: Counts) -> Counts:
        """Add up the counts of these codons' triplets by their amino acids."""
        states = states_of(PROTEIN)
        # Codons that share a pattern of triplets may differ in what those mean.
        kinds, pattern = np.unique(
            triplets.pattern * len(self.tables) + self.table, return_inverse=True
        )
        source, table = np.divmod(kinds, len(self.tables))

        kind, group, triplet = np.nonzero(triplets.plain[source])
        amino_acid = states.codes[self.tables[table[kind], triplet]]

        def translated(counts: Ints) -> Ints:
            totals = np.zeros((len(kinds), counts.shape[1], states.missing + 1), np.int64)
            np.add.at(totals, (kind, group, amino_acid), counts[source[kind], group, triplet])
            return totals

        plain = translated(triplets.plain)
        weighted = plain if triplets.weighted is triplets.plain else translated(triplets.weighted)
        return Counts(pattern, plain, weighted, states)

    def apply(self, rows: Alignment) -> Alignment:
        """Return the rows as a protein alignment."""
        letters = self.amino_acids_of(rows.letters)
        return dataclasses.replace(
            rows,
            alphabet=PROTEIN,
            letters=letters,
            rna=False,
            unaligned=None,
            secondary_structure=None,
        )

    def numbering(self) -> Numbering:
        """Number the columns of one gene's protein alignment by its codons."""
        genome = self.genome
        letters = None if genome.letters is None else self.amino_acids_of(genome.letters[None])[0]
        return Numbering(len(self), genome.reference, None, letters, self.genes[0].name)

    def check_frame(self, counted: Ints, consensus: Ints, file: str, *, chosen: bool) -> None:
        """Stops before the end of a gene's consensus betray a wrong frame.

        Codons that few rows have are ignored. A lineage may well have lost a gene, so for one
        that was `chosen` by name, a stop or two is only a warning.
        """
        solid = np.flatnonzero(counted > counted.max(initial=0) // 2)
        inner = solid[:-1][self.gene[solid[:-1]] == self.gene[solid[1:]]]
        stops = inner[consensus[inner] == AMINO_ACIDS.index("*")]
        firsts = stops[np.unique(self.gene[stops], return_index=True)[1]]
        places = (f"{self.genes[self.gene[x]].name} codon {self.number[x]}" for x in firsts)
        found = f"the consensus has a stop at {quoted_list(places)}"
        in_most_genes = 2 * len(firsts) > len(np.unique(self.gene))
        if in_most_genes and (not chosen or len(stops) > _MOST_REAL_STOPS):
            advice = "Check `genes`, `reference` and `genetic_code`."
            raise InputError(f"{found}, so the reading frame looks wrong. {advice}", file=file)
        if len(firsts):
            warn(f"{found}.", file=file)


def one_frame(name: str, numbering: Numbering) -> Gene:
    """Take a whole alignment as one gene."""
    return Gene(name, (Part(min(numbering.ends), max(numbering.ends), numbering.counts_down),))


def genes_named(name: str, genes: tuple[Gene, ...]) -> list[Gene]:
    """Find genes by their name, as written or else in another case."""
    found = [gene for gene in genes if gene.name == name]
    return found or [gene for gene in genes if gene.name.casefold() == name.casefold()]


def gene_named(name: str, genes: tuple[Gene, ...]) -> Gene:
    if len(found := genes_named(name, genes)) != 1:
        raise no_such_gene(name, genes)
    return found[0]


def no_such_gene(name: str, genes: Iterable[Gene]) -> InputError:
    names = quoted_list((gene.name for gene in genes), 40)
    return InputError(
        f"there is no gene '{name}', as `gene` asks. The genes are {names}. "
        "For a polyprotein's mature peptides, use `peptides=True`."
    )


@functools.cache
def amino_acid_table(genetic_code: int, *, starts_as_m: bool = False) -> bytes:
    """Return the letter of each byte that `Translation.triplets_of` gives."""
    from Bio.Data.CodonTable import unambiguous_dna_by_id as codes

    if genetic_code not in codes:
        known = ", ".join(map(str, codes))
        raise OptionError(f"There is no genetic code {genetic_code!r}. NCBI's are {known}.")
    code = codes[genetic_code]
    meanings = code.forward_table | dict.fromkeys(code.start_codons if starts_as_m else (), "M")
    return "".join(meanings.get(x, "*") for x in TRIPLETS.symbols).encode() + _NOT_BASES


def _tables_of(gene: Gene, codons: int, genetic_code: int | None, tables: dict[bytes, int]) -> Ints:
    """Return the number of each codon's table, adding to `tables` those that are new."""
    code = genetic_code or gene.genetic_code or 1
    usual = amino_acid_table(code)
    special = {0: amino_acid_table(code, starts_as_m=True)} if gene.reads_start_as_m else {}
    for codon, letter in gene.exceptions:
        special[codon] = (
            _with_odd_starts(usual)
            if (codon, letter) == (0, "M")
            else usual.replace(b"*", letter.encode())
        )
    numbers = np.full(codons, tables.setdefault(usual, len(tables)))
    for codon, table in special.items():
        numbers[codon : codon + 1] = tables.setdefault(table, len(tables))
    return numbers


def _with_odd_starts(table: bytes) -> bytes:
    """A gene that is declared to start oddly, as on ACG, starts on a triplet close to ATG."""
    is_start = [sum(map(str.__eq__, triplet, "ATG")) >= 2 for triplet in TRIPLETS.symbols]
    return np.where(is_start, ord("M"), list(table[:64])).astype(np.uint8).tobytes() + table[64:]
