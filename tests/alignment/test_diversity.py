import itertools
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.alignment import counts, intervals, permutation_test
from support import alignments, near, random_text
from twins import alignments as twins


def values(found):
    return [
        x
        for row in zip(found.sites, found.variable, found.entropy, found.pi, strict=True)
        for x in row
    ]


@given(alignments("ACGT-N"))
def test_a_whole_alignment_agrees_with_its_twin(rows):
    found = se.diversity(rows, alphabet="dna")
    assert values(found) == near(list(twins.diversity(twins.states(rows, "ACGT"), "ACGT")))
    assert (found.start[0], found.end[0], found.rows[0]) == (0, len(rows[0]), len(rows))


@given(alignments("ACGT-N"), st.integers(1, 9), st.integers(1, 12), st.booleans())
def test_windows_follow_the_reference_however_the_work_is_cut(rows, window, step, counts_down):
    rows = ["ACGTACGTA" + row for row in rows]
    length = len(rows[0].replace("-", ""))
    name = f"r/{100 + length}-101" if counts_down else f"r/101-{100 + length}"
    columns = [x for x, own in zip(twins.states(rows, "ACGT"), rows[0], strict=True) if own != "-"]
    columns = columns[::-1] if counts_down else columns
    named = dict(zip([name, *"abcdefgh"], rows, strict=False))
    with (
        mock.patch.object(counts, "_COUNTS_PER_BLOCK", 40),
        mock.patch.object(intervals, "_WINDOWS_AT_ONCE", 3),
    ):
        found = se.diversity(named, reference="r", window=window, step=step, alphabet="dna")
    starts = range(0, length - window + 1, step)
    assert (found.start.tolist(), set(found.end - found.start)) == (
        [100 + x for x in starts],
        {window},
    )
    expected = [x for i in starts for x in twins.diversity(columns[i : i + window], "ACGT")]
    assert values(found) == near(expected)


def test_each_gene_takes_its_own_bases_once_and_each_group_its_rows(save):
    parts = [("a", 1, 4), ("a", 4, 6), ("b", 2, 3), ("b", 9, 12)]
    gff = "".join(f"g\t.\tCDS\t{a}\t{b}\t.\t+\t0\tID={x};gene={x}\n" for x, a, b in parts)
    rows = [random_text("ACGT", 12, seed) for seed in range(5)]
    found = se.diversity(rows, genes=se.read_genes(save("a.gff", gff)), groups="xxyyy", base=2)
    assert list(zip(found.gene, found.group, found.start, found.end, found.rows, strict=True)) == [
        ("a", "x", 0, 6, 2), ("a", "y", 0, 6, 3), ("b", "x", 1, 12, 2), ("b", "y", 1, 12, 3),
    ]  # fmt: skip
    expected = [
        twins.diversity([[row[i] for row in group] for i in columns], "ACGT")
        for columns in (range(6), [1, 2, 8, 9, 10, 11])
        for group in (rows[:2], rows[2:])
    ]
    assert values(found) == near(list(itertools.chain(*expected)))
    windows = se.diversity(rows, genes=se.read_genes("a.gff"), window=2, step=3)
    assert windows.gene.tolist() == ["a", "a", None, "b"]


def test_entropy_has_a_unit_and_pi_has_none():
    found = se.diversity(["AA", "AC"], base=4)
    assert (found.entropy[0], found.pi[0]) == near((0.25, 0.5))


def exact_p_value(columns):
    """Try every way to put three of seven rows in the first group."""

    def difference(first):
        groups = first, set(range(7)) - set(first)
        a, b = (
            twins.diversity([[x[i] for i in own] for x in columns], "ACGT")[2] for own in groups
        )
        return abs(a - b)

    observed, *others = map(difference, itertools.combinations(range(7), 3))
    return (1 + sum(x >= observed - 1e-12 for x in others)) / (1 + len(others))


@pytest.mark.parametrize("at_once", [4_000, 1 << 20])
def test_permutations_approach_the_exact_test(at_once, monkeypatch):
    monkeypatch.setattr(permutation_test, "_CELLS_AT_ONCE", at_once)
    rows = ["ACGTACGT", "ACGTACGA", "ACNTACGT", "TCGAAC-T", "GCCTACTT", "CCATACGT", "ACGCACGT"]
    columns = twins.states(rows, "ACGT")
    exact = [exact_p_value(columns[:4]), exact_p_value(columns[4:])]
    found = se.diversity(rows, groups="xxxyyyy", window=4, step=4, permutations=4000)
    assert exact[0] < 0.2 < exact[1]
    assert found.p_value.tolist() == near([exact[0], exact[0], exact[1], exact[1]], 0.025)


def test_constant_sites_count_in_the_means_that_are_compared():
    rows = [f"AAAA{x}" for x in ("AGNA", "GGNA", "NNNA", "TCAC", "NCNA", "NNNC", "NNNC")]
    columns = twins.states(rows, "ACGT")
    assert exact_p_value(columns[4:]) < 0.2 < exact_p_value(columns)
    found = se.diversity(rows, groups="xxxyyyy", permutations=4000)
    assert found.p_value[0] == near(exact_p_value(columns), 0.025)


def test_a_window_belongs_to_the_gene_at_its_middle(save):
    genes = se.read_genes(save("a.gff", "g\t.\tCDS\t4\t6\t.\t+\t0\tgene=a\n"))
    found = se.diversity(["ACGTACGTA"] * 2, genes=genes, window=5, step=1)
    assert found.gene.tolist() == [None, "a", "a", "a", None]


def test_a_step_that_cannot_be_centred_lies_to_the_left_as_in_window():
    track = se.diversity(["ACGTA"] * 2, window=4, step=1).track()
    assert (track.start.tolist(), track.end.tolist()) == ([1, 2], [2, 3])
    assert se.window_entropy("ACGTA", window=4, step=1).track().start.tolist() == [1, 2]


def test_the_least_p_value_counts_the_observed_labels_too():
    rows = ["A" * 30] * 20 + [random_text("ACGT", 30, seed) for seed in range(20)]
    assert se.diversity(rows, groups="x" * 20 + "y" * 20, permutations=99).p_value[0] == 0.01


def test_a_track_gives_each_window_its_middle_step(save):
    rows = {"chr/11-18": "AAAAAAAA", "b": "AAACCAAA"}
    se.write(se.diversity(rows, reference="chr", window=4, step=2, score="pi"), "a.bedgraph")
    assert (
        Path("a.bedgraph").read_text() == "chr\t11\t13\t0.25\nchr\t13\t15\t0.5\nchr\t15\t17\t0.25\n"
    )
    with pytest.raises(se.OptionError, match="window"):
        se.write(se.diversity(rows), "b.bedgraph")
    assert not Path("b.bedgraph").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"window": 5}, "only 4 positions"),
        ({"step": 2}, "needs `window`"),
        ({"permutations": 9}, "two groups"),
        ({"permutations": 9, "groups": "xyz"}, "3 have rows"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(se.InputError, match=cause):
        se.diversity(["ACGT"] * 3, **options)


def test_files_of_one_name_are_told_apart_by_their_paths(save):
    for folder in ("rbcL", "matK"):
        Path(folder).mkdir()
    paths = [save(x, ">a\nAC\n>b\nAT\n") for x in ("rbcL/aligned.fa", "matK/aligned.fa", "its.fa")]
    found = se.diversity(se.open_alignments(paths))
    assert list(found.alignment) == ["rbcL/aligned.fa", "matK/aligned.fa", "its"]
    assert list(se.diversity(se.open_alignments(paths[:2], stack=True)).alignment) == ["aligned"]
