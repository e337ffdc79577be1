"""What is taken for a sequence."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import MutableSeq, Seq
from Bio.SeqRecord import SeqRecord

import seqentropy as se
from support import DATA, fasta, fastq, near

need = pytest.importorskip


@pytest.mark.parametrize(
    "kind", [str, str.encode, np.str_, Seq, MutableSeq, lambda text: SeqRecord(Seq(text))]
)
def test_every_kind_of_sequence_is_taken(kind):
    assert se.sequence_entropy(kind("AACC")) == se.sequence_entropy(kind("AA CC")) == 1


READERS = {
    "pysam": lambda: list(need("pysam").FastxFile("a.fq")),
    "pyfaidx": lambda: need("pyfaidx").Fasta("a.fa"),
    "pyfaidx records": lambda: list(need("pyfaidx").Fasta("a.fa")),
    "pyfaidx slices": lambda: [x[:] for x in need("pyfaidx").Fasta("a.fa")],
    "pyfastx": lambda: need("pyfastx").Fasta("a.fa"),
    "pyfastx reads": lambda: need("pyfastx").Fastq("a.fq"),
    "pyfastx tuples": lambda: need("pyfastx").Fastx("a.fq"),
    "dnaio": lambda: list(need("dnaio").FastqReader("a.fq")),
    "scikit-bio": lambda: need("skbio").io.read("a.fa", "fasta", constructor=need("skbio").DNA),
    "biotite": lambda: (x := need("biotite.sequence.io.fasta")).get_sequences(
        x.FastaFile.read("a.fa")
    ),
    "biotite reads": lambda: need("biotite.sequence.io.fastq").FastqFile.read("a.fq", "Sanger"),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("library", READERS)
def test_other_libraries_records_keep_their_names(library, save):
    save("a.fa", fasta("ACGT", "AACC"))
    save("a.fq", fastq({"s1": "ACGT", "s2": "AACC"}))
    table = se.sequence_table(READERS[library]())
    assert (table.id.tolist(), table.entropy.tolist()) == (["s1", "s2"], [2, 1])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("module", "name"), [("skbio", "Protein"), ("biotite.sequence", "ProteinSequence")]
)
def test_a_protein_is_one_whatever_its_letters(module, name):
    protein = getattr(need(module), name)("ACGTN")
    assert se.sequence_entropy(protein) == near(np.log2(5))
    assert se.mask(protein).seq == "ACGTN"


def test_an_aligned_read_is_a_record():
    read = need("pysam").AlignedSegment()
    read.query_name, read.query_sequence = "r", "AACC"
    assert (se.sequence_entropy(read), se.sequence_table([read]).id[0]) == (1, "r")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "read",
    [
        *map(READERS.get, ["pysam", "pyfastx reads", "dnaio", "biotite reads"]),
        lambda: need("pyfastx").Fastx("a.fq", comment=True),
        lambda: need("skbio").io.read("a.fq", "fastq", phred_offset=33),
        lambda: list(se.read_sequences("a.fq")),
    ],
)
def test_reads_from_memory_are_written_with_their_descriptions_and_qualities(read, save):
    save("a.fq", "@r lane 1\nTTTTTTTT\n+\n01234567\n")
    se.write(se.mask(read()), "out.fq")
    assert Path("out.fq").read_text() == "@r lane 1\ntttttttt\n+\n01234567\n"


@pytest.mark.parametrize("column", [list, pd.Series, lambda x: pd.Series(x, dtype="string")])
def test_a_missing_value_gives_a_row_with_no_value(column):
    table = se.sequence_table(column(["ACGT", None, np.nan, "AACC"]))
    assert table.entropy.tolist() == near([2, np.nan, np.nan, 1])


def test_a_missing_value_alone_has_no_value():
    assert np.isnan(se.sequence_entropy(None))


def test_an_alignment_gives_its_rows():
    path = DATA / "globins.sto"
    rows, records = (
        se.sequence_table(read(path)) for read in (se.read_alignment, se.read_sequences)
    )
    assert (rows.id.tolist(), rows.entropy.tolist()) == (
        records.id.tolist(),
        records.entropy.tolist(),
    )


def test_a_record_keeps_the_alphabet_of_its_file(save):
    records = list(se.read_sequences(save("p.fa", fasta("MEELPQ", "ACGTN"))))
    assert se.sequence_entropy(records[1]) == near(np.log2(5))


def test_a_table_goes_on_where_a_loop_stopped(save):
    records = se.read_sequences(save("a.fa", fasta("AC", "GG", "ACGT")))
    next(records)
    assert se.sequence_table(records).id.tolist() == ["s2", "s3"]


def test_several_files_keep_their_names_and_alphabets(save):
    files = save("a.fa", fasta("AC", "GT")), save("b.fa", fasta("MEELPQ"))
    table = se.sequence_table(map(se.read_sequences, files), pool=True)
    assert list(zip(table.file, table.alphabet, table.length, strict=True)) == [
        ("a.fa", "dna", 4),
        ("b.fa", "protein", 6),
    ]


@pytest.mark.parametrize(
    "measure",
    [
        se.sequence_entropy,
        se.sequence_table,
        se.window_entropy,
        se.mask,
        se.low_complexity,
        se.read_scores,
        lambda x: se.sequence_table([x]),
    ],
)
@pytest.mark.parametrize(
    "thing", ["absent.sto", "family.mine", Path("family.mine"), pd.DataFrame({"seq": ["ACGT"]}), 7]
)
def test_what_is_no_sequence_is_not_measured_as_one(thing, measure, save):
    save("family.mine", fasta("ACGT"))
    with pytest.raises(se.InputError, match="read_sequences"):
        measure(thing)


def test_a_record_with_no_letters_is_refused():
    with pytest.raises(se.InputError, match="undefined"):
        se.sequence_entropy(SeqRecord(Seq(None, length=9)))


def test_any_letters_can_be_written(save):
    se.write(
        [SeqRecord(Seq("ACGRYK"), "s1", description=""), SeqRecord(Seq("MEELPQ"), "s2")], "a.fa"
    )
    assert Path("a.fa").read_text() == fasta("ACGRYK", "MEELPQ")


def test_a_short_sequence_is_tidied_as_a_long_one_is():
    with pytest.warns(se.InputWarning, match="unavailable"):
        assert np.isnan(se.sequence_entropy("Sequenceunavailable"))


@pytest.mark.parametrize("name", ["reads.bam", "seqs.pep", "genome.gbff", b"g.fa", "GENES.FASTA"])
def test_the_name_of_an_absent_file_is_no_protein(name):
    with pytest.raises(se.InputError, match="read_sequences"):
        se.sequence_entropy(name)
