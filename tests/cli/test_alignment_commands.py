"""What only the command line does. The examples of the manual cover the ordinary runs."""

from pathlib import Path

from support import DATA, fasta


def test_stacked_files_are_one_alignment_and_others_are_not(run, save):
    files = save("a.fa", fasta("AC")), save("b.fa", ">r\nAG\n")
    assert run("columns", *files).column("alignment") == ["a", "a", "b", "b"]
    stacked = run("columns", *files, "--stack", "--reference", "r")
    assert (stacked.numbers("entropy"), stacked.column("residue")) == ([0, 1], ["A", "G"])
    assert (
        "Error: c.fa: 's1' has 3 columns"
        in run("columns", *files, save("c.fa", fasta("ACG")), "--stack", status=1).err
    )


def test_jalview_has_a_place_for_every_column(run):
    lines = run(
        "columns", "--format", "jalview", "--range", "2-4", stdin=fasta("ACNT", "ACNA")
    ).out.splitlines()
    assert lines[:2] == [
        "JALVIEW_ANNOTATION",
        "BAR_GRAPH\tEntropy\tShannon entropy (bits)\t|0.000000||1.000000",
    ]


def test_a_groups_file_with_a_repeated_id_is_refused(run, save):
    groups = save("g.csv", "id,group\ns1,a\ns2,b\ns1,b\n")
    assert (
        "more than once: 's1'"
        in run("gain", "--groups", groups, stdin=fasta("A", "C"), status=1).err
    )


def test_a_bad_logo_leaves_no_image(run):
    assert "--range" in run("logo", DATA / "synthetic_virus.fa.gz", "-o", "a.png", status=1).err
    assert not Path("a.png").exists()
