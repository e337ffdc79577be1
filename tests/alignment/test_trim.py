from pathlib import Path

import pytest

import seqentropy as se
from support import fasta

ROWS = {"a": "aCGTATCGt", "b": "--GTANCGT", "c": "--G-A-CGA", "d": "--G-A-CGA"}


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({}, "123456789"),
        ({"max_gaps": 0.75}, "123456789"),
        ({"max_gaps": 0.74}, "345789"),
        ({"max_gaps": 0.49}, "35789"),
        ({"max_gaps": 0.5, "ends": True}, "3456789"),
        ({"max_gaps": 0.5, "codons": True}, "789"),
        ({"max_entropy": 1}, "123456789"),
        ({"max_entropy": 0.99}, "12345678"),
        ({"max_gaps": 0.5, "exclude": ["c", "d"]}, "123456789"),
        ({"max_gaps": 0.5, "range": "2-6"}, "345"),
    ],
)
def test_the_columns_that_stay_and_every_row_as_it_was(options, kept):
    trimmed = se.trim(ROWS, **options)
    assert trimmed.kept.tolist() == list(map(int, kept))
    assert [row.tobytes().decode() for row in trimmed.letters] == [
        "".join(row[int(column) - 1] for column in kept) for row in ROWS.values()
    ]


def test_the_command_streams_a_pipe_and_lists_what_it_kept(run):
    text = ">a first|x\n" + "Ac-" * 4000 + "\n" + fasta(*["AC-" * 4000] * 300)
    done = run("trim", "--kept", "kept.txt", stdin=text)
    assert "".join(done.out.split("\n>")[0].split("\n")[1:]) == "Ac" * 4000
    assert (done.out.count(">"), done.out[:11]) == (301, ">a first|x\n")
    assert Path("kept.txt").read_text().split()[:4] == ["1", "2", "4", "5"]


def test_secondary_structure_is_trimmed_with_its_columns(save):
    path = save("a.sto", "# STOCKHOLM 1.0\na MK-E\nb MK-E\n#=GC SS_cons HH.E\n//\n")
    assert se.trim(se.read_alignment(path)).secondary_structure == "HHE"


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (["A-", "-C"], {"max_gaps": 0.1}, "no column"),
        (["ACGT"], {"codons": True}, "4 columns"),
        (["MKE"], {"codons": True}, "nucleotides"),
    ],
)
def test_what_cannot_be_trimmed_is_refused(rows, options, cause):
    with pytest.raises(se.InputError, match=cause):
        se.trim(rows, **options)
