"""Write data/16s.fa.xz from Debian's microbiomeutil-data: E. coli, and 299 other bacteria.

The genes are drawn at random, at most one from each genus, and keep the alignment that they have
there. A header ends in the genus and the phylum.
The columns that are then empty are left out.
"""

import lzma
import random
from pathlib import Path

import numpy as np
from Bio.SeqIO.FastaIO import SimpleFastaParser

SOURCE = Path("/usr/share/microbiomeutil-data/RESOURCES")
TARGET = Path(__file__).parents[2] / "data" / "16s.fa.xz"
ROWS = 300
E_COLI = "7000004129457947"
"""It begins at base 8 of the gene, so the name E_coli/8-1518 gives the usual numbering."""


def records(name: str) -> list[tuple[str, str]]:
    with (SOURCE / name).open(encoding="latin-1") as file:
        return list(SimpleFastaParser(file))


aligned = {title.split()[0]: row for title, row in records("rRNA16S.gold.NAST_ALIGNED.fasta")}
lineages = {
    title.split()[0]: title.rpartition("\t")[2].split("; ")
    for title, _ in records("rRNA16S.gold.fasta")
}
bacteria = [accession for accession, lineage in lineages.items() if lineage[0] == "Bacteria"]
random.Random(0).shuffle(bacteria)
by_genus: dict[str, str] = {}
for accession in [E_COLI, *bacteria]:
    by_genus.setdefault(lineages[accession][-1], accession)
chosen = list(by_genus.values())[:ROWS]

letters = np.array([list(aligned[accession].upper().replace(".", "-")) for accession in chosen])
letters = letters[:, (letters != "-").any(axis=0)]
titles = [f"{x} {lineages[x][-1]}|{lineages[x][1]}" for x in chosen]
titles[0] = f"E_coli/8-1518 {titles[0]}"
text = "".join(f">{title}\n{''.join(row)}\n" for title, row in zip(titles, letters, strict=True))
TARGET.write_bytes(lzma.compress(text.encode()))
