"""Write data/globins.fa: the sequences of data/globins.sto without their gaps."""

from pathlib import Path

from Bio import AlignIO, SeqIO
from Bio.SeqRecord import SeqRecord

DATA = Path(__file__).parents[2] / "data"

records = [
    SeqRecord(row.seq.replace("-", "").upper(), row.id, description="")
    for row in AlignIO.read(DATA / "globins.sto", "stockholm")
]
SeqIO.write(records, DATA / "globins.fa", "fasta")
