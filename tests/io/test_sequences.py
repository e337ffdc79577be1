import bz2
import gzip
import io
import lzma
from unittest import mock

import numpy as np
import pytest
from Bio import SeqIO, bgzf
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

import seqentropy as se
from seqentropy.io.sequences import fasta
from seqentropy.measures._bytes import count_bytes
from seqentropy.sequence.batch import ids_of
from support import fastq, random_text

CLEAN = ">one Zürich\nACGTAC\nGT\n>two\nGGCC\n"
RECORDS = [("one", "ACGTACGT"), ("two", "GGCC")]


def written(kind):
    records = [
        SeqRecord(Seq(text), name, name, annotations={"molecule_type": "DNA"})
        for name, text in RECORDS
    ]
    return "".join(record.format(kind) for record in records)


def bgzipped(content):
    writer = bgzf.BgzfWriter(fileobj=(file := io.BytesIO()))
    writer.write(content)
    writer.flush()
    whole = file.getvalue()
    return whole, whole + bgzf._bgzf_eof


def zstd(content):
    with xopen(file := io.BytesIO(), "wb", format="zst", threads=0) as stream:
        stream.write(content)
    return file.getvalue()


def read(path, **options):
    return [(record.id, str(record.seq).upper()) for record in se.read_sequences(path, **options)]


PAGES_OF_COMMENTS = "# a note\n" * 10_000
ORDINARY = {
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
    "comments and blank lines": "\n# notes\n; more\n\n  "
    + CLEAN.replace(">two", "\n>two")
    + "\n\n",
    "numbers and blanks": ">one\n  1 ACGT\tAC\n  7 G\xa0T 8\n>two\nGGCC",
    "a mark inside a header": CLEAN.replace("Zürich", "A>G"),
    **{module.__name__: module.compress(CLEAN.encode()) for module in (gzip, bz2, lzma)},
    "pzstd": b"\x50\x2a\x4d\x18\x04" + bytes(7) + zstd(CLEAN.encode()),
    "headers joined as in nr": CLEAN.replace(" Zürich", "\x01P1.1 protein" * 9),
    "bgzf": bgzipped(CLEAN.encode())[1],
    "fastq": fastq(dict(RECORDS)) + "\n",
    "wrapped fastq": "@one\nACGT\nACGT\n+\n@@@@\n++++\n" + fastq({"two": "GGCC"}),
    "genbank": written("genbank"),
    "embl": written("embl"),
}
DAMAGED = {
    "truncated": (gzip.compress(CLEAN.encode())[:-9], "truncated"),
    "truncated xz": (lzma.compress(CLEAN.encode())[:-9], "truncated"),
    "bgzf cut at a block": (bgzipped(CLEAN.encode())[0], "end marker"),
    "joined by cat": (CLEAN.rstrip() + CLEAN, "'two' has '>' at position 5"),
    "stray character": (">one\nAC\nG,T\n", "'one' has ',' at position 4"),
    "a slip in dna": (">one\n" + "ACGT" * 9 + "Q\n", "'Q'.*`alphabet"),
    "numbers": (">one\n40 40 38\n", "numbers"),
    "a title": ("My sequences:\n" + CLEAN, "before the first '>'"),
    "fastq cut short": (fastq(dict(RECORDS))[:-3], "read 2.*truncated"),
    "genbank cut short": (written("genbank")[:-6], "truncated"),
    "names without a mark": ("seq1\nMKVLAAGIV\nseq2\nMKVLSAGIV\n", "follows a '>'"),
    "prose": (f"My protein\n{'MKVLE' * 12}\nMKV\n", "follows a '>'"),
    "comments that hide the format": (
        PAGES_OF_COMMENTS + ">one\nACGT\nAC\n",
        "64 kB.*`input_format`",
    ),
    "a late comment": (CLEAN + "# the end\n", "Comments may come only before"),
    "compressed twice": (gzip.compress(gzip.compress(CLEAN.encode())), "still compressed"),
    "utf-16 cut short": (CLEAN.encode("utf-16")[:-1], "truncated"),
    "a late comment without a blank": (CLEAN + "#end\n", "Comments may come only before"),
    "a few ambiguous letters": (">a\nTTTVSGK\n", "`alphabet='protein'`"),
    "arff": ("% iris\n@RELATION r\n@ATTRIBUTE x {a}\n@DATA\na\n", "ARFF.*CSV"),
    "mega": ("#mega\n!Title t;\n#a\nACGT\n", "MEGA.*FASTA"),
    "sam without a header": ("r\t0\tc\t1\t60\t2M\t*\t0\t0\tAC\tFF\n", "SAM.*samtools fastq"),
    "bam": (bgzipped(b"BAM\x01" + bytes(20))[1], "BAM.*samtools fastq"),
    "mega on one line": ("#MEGA !Title t;\n#a\nACGT\n#b\nACGA\n", "MEGA"),
    "gfa": ("H\tVN:Z:1.0\nS\t1\tACGT\n", "GFA"),
    "newick": ("((a:1,b:2):1,c:3);\n", "Newick"),
    "vcf without its first lines": ("#CHROM\tPOS\tID\tREF\tALT\n", "VCF"),
    "vcf": ("##fileformat=VCFv4.2\n", "VCF"),
    "selex": ("#=RF xx\na AC\n", "SELEX"),
    "kalign's banner": ("\nKalign (3.3.5)\n\nCopyright (C)\n" + CLEAN, "Kalign.*-o"),
    "prose with many blank lines": ("Dear all,\n" + "\n" * 200, "expected sequences"),
    "rtf": ("{\\rtf1 >one\\\nACGT}", "RTF"),
    "word": (b"PK\x03\x04" + bytes(40), "Word"),
    "binary": (bytes(range(256)), "binary"),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_a_file_as_people_save_it_reads_like_the_clean_one(name, save):
    assert read(save("misleading.gz.txt", ORDINARY[name])) == RECORDS


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_is_refused_naming_file_and_cause(name, save):
    content, cause = DAMAGED[name]
    with pytest.raises(se.InputError, match=f"^input.*{cause}"):
        read(save("input", content))


def test_a_named_format_is_read_behind_any_amount_of_comments(save):
    assert read(save("a", PAGES_OF_COMMENTS + CLEAN), input_format="fasta") == RECORDS


@pytest.mark.parametrize("above", ["", "\n", "# a note\n"])
def test_one_long_line_below_a_comment_is_not_taken_for_pages_of_them(above, save):
    assert read(save("a", above + "ACGT" * 50_000)) == [("sequence", "ACGT" * 50_000)]


def test_an_embl_protein_is_not_taken_for_swiss_prot(save):
    record = SeqRecord(Seq("MEELP"), "p", "p", annotations={"molecule_type": "protein"})
    assert read(save("a", record.format("embl"))) == [("p", "MEELP")]


def test_the_name_faa_means_protein(save):
    assert (
        next(se.read_sequences(save("a.faa.gz", ">a\nACGT\n"))).annotations["molecule_type"]
        == "protein"
    )


def test_an_accent_far_into_an_ascii_file_is_still_utf8(save):
    assert read(save("a.fa", f">a\n{random_text('ACGT', 200_000)}\n>Zürich\nA\n"))[1][0] == "Zürich"


@given(
    st.lists(
        st.tuples(st.text("ab >", max_size=6), st.text("ACGT", max_size=30), st.integers(1, 12)),
        max_size=5,
    )
)
def test_fasta_reads_as_biopython_reads_it(tmp_path_factory, records):
    text = "".join(
        f">x{title}\n" + "".join(f"{s[i : i + n]}\n" for i in range(0, len(s), n))
        for title, s, n in records
    )
    (path := tmp_path_factory.mktemp("fasta") / "a").write_text(text)
    with mock.patch.object(fasta, "_BLOCK", 7):
        found = read(path)
    assert found == [(record.id, record.seq) for record in SeqIO.parse(io.StringIO(text), "fasta")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(1, 5))
def test_a_character_may_straddle_the_end_of_the_head(encoding, shift, save):
    title = "a" * shift + "β🧬" * 20_000
    assert read(save("a", f">{title}\nAC\n".encode(encoding))) == [(title, "AC")]


def test_a_header_with_a_size_is_not_pir(save):
    assert read(save("a", ">F1;size=12\nAC\nGT\n")) == [("F1;size=12", "ACGT")]


def test_a_header_like_pirs_above_plain_letters_is_fasta(save):
    records = se.read_sequences(save("a", ">F1;12\nACGT\nAA\n>F1;3\nACGT\nCC\n"))
    assert [(x.id, x.seq) for x in records] == [("F1;12", "ACGTAA"), ("F1;3", "ACGTCC")]


def test_frameshift_marks_are_missing_letters(save):
    table = se.sequence_table(se.read_sequences(save("a", ">a #1\nAC!\n#$GT\n")))
    assert (table["length"].tolist(), table["counted"].tolist()) == ([7], [4])


@pytest.mark.parametrize(
    "words", ["Sequence unavailable", "No UTR is annotated for this transcript"]
)
def test_biomarts_words_are_no_letters(words, save):
    with pytest.warns(se.InputWarning, match="no letters"):
        assert read(save("a", f">a\n{words}\n>b\nACGT\n")) == [("a", ""), ("b", "ACGT")]


@pytest.mark.parametrize(
    ("letters", "molecule"), [("ACGR", "DNA"), ("ACRR" * 25, "DNA"), ("MKV", "protein")]
)
@pytest.mark.filterwarnings("ignore:.*read as DNA")
def test_the_alphabet_is_guessed_up_to_a_quarter_of_ambiguity_or_from_100_letters(
    letters, molecule, save
):
    assert next(se.read_sequences(save("a", letters))).annotations["molecule_type"] == molecule


@given(st.lists(st.text("ab \t\x01\xa0é", max_size=6)))
def test_an_id_is_the_first_word(titles):
    assert ids_of(titles).tolist() == ["".join(x.replace("\x01", " ").split()[:1]) for x in titles]


@pytest.mark.parametrize("title", ["börje \N{MINUS SIGN}3", "±§¶" * 9, "é encoding=cp1252"])
def test_valid_utf8_is_utf8_however_odd(title, save):
    assert next(se.read_sequences(save("a", f">{title}\nAC\n"))).description == title


def test_a_file_is_written_back_at_its_widest_full_line(save, tmp_path):
    se.write(se.read_sequences(save("a", ">a\nAC\nGTAC\nGT\n")), "b.fa")
    assert (tmp_path / "b.fa").read_text() == ">a\nACGT\nACGT\n"


@given(st.binary(max_size=40))
def test_bytes_are_counted_as_python_counts_them(data):
    assert count_bytes(np.frombuffer(data, np.uint8)).tolist() == list(map(data.count, range(256)))


def test_dna_with_many_ambiguity_codes_warns(save):
    with pytest.warns(se.InputWarning, match="read as DNA, though 20%"):
        assert read(save("a", ">a\nACGTR\n")) == [("a", "ACGTR")]
