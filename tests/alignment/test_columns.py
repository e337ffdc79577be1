import io
import math
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from Bio import Align, AlignIO
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.alignment import counts
from seqentropy.alignment.rows import as_pieces
from support import AMINO_ACIDS, DATA, alignments, fasta, near, random_text
from twins import alignments as twins
from twins.counts import bits

NAN = math.nan


@given(alignments("ACGTacu--.NR"), st.booleans())
def test_counts_follow_the_rules_for_gaps_and_missing_letters(rows, keep_end_gaps):
    profile = se.column_entropy(rows, keep_end_gaps=keep_end_gaps, alphabet="dna")
    columns = twins.states(rows, "ACGT", keep_end_gaps)
    assert profile.gaps.tolist() == [column.count("-") for column in columns]
    assert profile.missing.tolist() == [column.count("?") for column in columns]
    assert profile.entropy.tolist() == near([bits(map(column.count, "ACGT")) for column in columns])


@given(alignments(AMINO_ACIDS + "-X", most_rows=140, most_columns=150), st.sampled_from([0.5, 0.8]))
def test_weights_agree_with_their_twins(rows, identity):
    rows = [f"A{row}" for row in rows]
    expected = {
        "henikoff": twins.henikoff(rows, AMINO_ACIDS),
        "identity": twins.identity_weights(rows, AMINO_ACIDS, identity),
    }
    for name, weights in expected.items():
        settings = {"identity": identity} if name == "identity" else {}
        profile = se.column_entropy(rows, weights=name, alphabet="protein", **settings)
        entropy = [
            twins.weighted_bits(column, weights, AMINO_ACIDS)
            for column in twins.states(rows, AMINO_ACIDS)
        ]
        assert profile.entropy.tolist() == near(entropy)
    assert profile.effective_rows == near(sum(weights))


def test_identity_weights_reach_across_blocks_of_rows():
    rows = [random_text(AMINO_ACIDS, 200, seed % 7) for seed in range(200)]
    assert se.column_entropy(rows, weights="identity").effective_rows == near(7)


def test_a_lone_residue_is_not_conserved_and_a_dropout_is_not_variation():
    profile = se.column_entropy(["AWWA", "A-XA", "A-XA", "A-WA", "A-XA"], alphabet="protein")
    assert profile.conservation.tolist() == near([1, 0.2, NAN, 1])
    assert profile.entropy.tolist() == [0] * 4


def test_the_gap_as_a_symbol_changes_entropy_and_information_alone():
    profile = se.column_entropy(["AC-A", "A--A"], gaps="symbol")
    assert profile.information.tolist() == near([math.log2(5), math.log2(5) - 1, NAN, math.log2(5)])
    assert profile.conservation.tolist() == near([1, 0.5, NAN, 1])


def test_jsd_has_the_published_values_for_pure_columns():
    assert se.column_entropy(["WL", "WL"], jsd=True).jsd.tolist() == near([0.94770, 0.77331], 1e-5)


def test_jsd_is_smoothed_by_its_scored_neighbours():
    scores = se.column_entropy(["WL-W", "WLAW"], jsd=True, smooth=1).jsd
    assert scores.tolist() == near([0.94770, (0.77331 + 0.94770) / 2, NAN, 0.94770], 1e-5)


@pytest.mark.parametrize(
    "read",
    [
        lambda path: AlignIO.read(path, "fasta"),
        lambda path: Align.read(io.StringIO(Path(path).read_text()), "fasta"),
        se.read_sequences,
        se.read_alignment,
    ],
)
def test_every_kind_of_alignment_keeps_its_ids(read, save):
    profile = se.column_entropy(read(save("a.fa", fasta("ACGT", "A-GA"))), reference="s2")
    assert (profile.position.tolist(), profile.entropy.tolist()) == (
        near([1, NAN, 2, 3]),
        [0, 0, 0, 1],
    )


@pytest.mark.parametrize(("name", "first"), [("ab", 1), ("abc", 11), ("abcd/21-22", 21), ("x", 32)])
def test_the_best_claim_to_a_name_is_the_reference(name, first, save):
    path = save("a.fa", ">abc/11-12\nAC\n>abcd/21-22\nAC\n>ab\nAC\n>xyz/32-31\nAC\n")
    assert se.column_entropy(se.read_alignment(path), reference=name).position[0] == first


@pytest.mark.parametrize(
    ("name", "message"), [("s", "several rows: 's1', 's2'"), ("t", "no row is named 't'")]
)
def test_an_ambiguous_or_absent_reference_is_refused(name, message, save):
    with pytest.raises(se.InputError, match=message):
        se.column_entropy(se.read_alignment(save("a.fa", fasta("AC", "AG"))), reference=name)


def test_a_whole_header_tells_apart_rows_that_share_an_id(save):
    rows = se.read_alignment(save("a.fa", ">A/Hong Kong/1\nACG\n>A/Hong Kong/2\nA-T\n"))
    profile = se.column_entropy(
        rows, reference="A/Hong Kong/2", groups={"A/Hong Kong/1": "x", "A/Hong Kong/2": "y"}
    )
    assert (profile.position[-1], profile.consensus[-2:].tolist()) == (2, ["G", "T"])


def test_a_mapping_gives_ids_and_is_not_measured_by_its_keys():
    assert (
        se.column_entropy({"AAAA": "ACGT", "CCCC": "AC-T"}, reference="CCCC").entropy.tolist()
        == [0] * 4
    )


def test_an_estimator_cannot_push_conservation_below_zero():
    assert se.column_entropy(list("ACGT"), estimator="miller-madow").conservation[0] == 0


def test_a_reference_in_every_piece_is_reported(save):
    with pytest.warns(se.InputWarning, match="more than once"):
        se.column_entropy(se.read_alignment(save("a.fa", ">r\nA\n>b\nC\n>r\nA\n")), reference="r")


def test_a_range_keeps_the_insertions_inside_it():
    assert se.column_entropy(["-AC-GT", "AACAGT"], reference="1", range="2-3").column.tolist() == [
        3,
        4,
        5,
    ]


def test_a_late_reference_and_two_passes_work_on_a_stream():
    rows = (("ACGT" * 5000 if i % 2 else "ACGA" * 5000) for i in range(1200))
    profile = se.column_entropy(rows, reference="1200", weights="henikoff")
    assert (profile.entropy[:4].tolist(), profile.residue[3]) == (near([0, 0, 0, 1]), "T")


def test_a_group_weighs_its_rows_in_the_divergence():
    profile = se.column_entropy(["AAA", "AAA", "AAA", "GAN"], groups="xxxy")
    assert profile.group.tolist() == list("xyxyxy")
    assert profile.divergence.tolist() == near([bits([3, 1])] * 2 + [0, 0, NAN, NAN])


def test_rows_and_ids_that_find_no_partner_are_reported():
    with pytest.warns(se.InputWarning) as caught:
        profile = se.column_entropy(["A", "C", "G"], groups={"1": "x", "2": "y", "nine": "y"})
    assert [profile.rows, "'3'" in str(caught[0].message), "'nine'" in str(caught[1].message)] == [
        2,
        True,
        True,
    ]


def test_the_haem_binding_histidine_is_fully_conserved():
    profile = se.column_entropy(
        se.read_alignment(DATA / "globins.sto"), reference="HBB_HUMAN", range=(92, 92)
    )
    assert (profile.residue[0], profile.conservation[0]) == ("H", 1)


@pytest.mark.parametrize(
    ("rows", "settings", "cause"),
    [
        ([], {}, "empty"),
        ("ACGT", {}, "read_alignment"),
        (["ACGT", "AC"], {}, "'2' has 2 columns"),
        (["ACGT"], {"range": "9-12"}, "outside"),
        (["ACGT"], {"jsd": True}, "proteins"),
        (["ACGT"], {"identity": 0.5}, "`weights="),
        (["ACGT"], {"weights": "henikoff", "estimator": "nsb"}, "whole counts"),
        (["A", "C"], {"groups": "xx"}, "needs two"),
        (["A", "C"], {"groups": {"p": "x", "q": "y"}}, "'p', 'q'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rows, settings, cause):
    with pytest.raises(se.InputError, match=cause):
        se.column_entropy(rows, **settings)


def by_column(*columns):
    """Rows from their columns, between two full ones, so that no gap is at a row's end."""
    return ["A" + "".join(row) + "A" for row in zip(*columns, strict=True)]


@pytest.mark.parametrize(
    ("with_data", "missing", "is_scored"),
    [(3, 3, True), (3, 4, False), (19, 19, True), (19, 20, False), (20, 500, True)],
)
def test_conservation_needs_half_the_rows_or_twenty(with_data, missing, is_scored):
    rows = by_column("-" + "G" * (with_data - 1) + "N" * missing)
    expected = (with_data - 1) / with_data if is_scored else NAN
    assert se.column_entropy(rows).conservation[1] == near(expected)


def test_rare_amino_acids_and_stops_are_states_of_their_own():
    rows = by_column("SSOO", "CCCU", "WWW*", "LLLX")
    profile = se.column_entropy(rows, alphabet="protein", counts=True).take(slice(1, -1))
    assert profile.entropy.tolist() == near([1, bits([3, 1]), bits([3, 1]), 0])
    assert profile.information.tolist() == near((math.log2(20) - profile.entropy).tolist())
    assert [profile[x].tolist() for x in "OU*"] == [[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]
    assert profile.consensus.tolist() == list("OCWL")


@pytest.mark.parametrize("estimator", ["plugin", "shrinkage", "nsb"])
def test_more_than_twenty_states_leave_no_information(estimator):
    rows = list(AMINO_ACIDS + "UO*") * 20
    profile = se.column_entropy(rows, alphabet="protein", estimator=estimator)
    assert profile.entropy[0] == near(math.log2(23), 0.02)
    assert (profile.information[0], profile.conservation[0]) == (0, 0)


def test_an_estimator_takes_twenty_amino_acids_to_be_possible():
    expected = se.shannon([3, 1] + [0] * 18, estimator="shrinkage")
    assert se.column_entropy(list("WWWF"), estimator="shrinkage").entropy[0] == near(expected)


def test_rna_is_spelled_with_u():
    profile = se.column_entropy(["ACGU", "ACGU"], reference="1", counts=True)
    assert ("".join(profile.consensus), "".join(profile.residue)) == ("ACGU", "ACGU")
    assert profile["U"].tolist() == [0, 0, 0, 2]


@pytest.mark.parametrize(("base", "per_bit"), [(2, 1), ("e", math.log(2)), (4, 0.5)])
def test_relative_and_cross_entropy_are_in_the_unit_asked_for(base, per_bit):
    profile = se.column_entropy(list("AACG"), background=["AAAACCGT"], base=base)
    cross = 0.5 * 1 + 0.25 * 2 + 0.25 * 3
    assert profile.cross_entropy[0] == near(cross * per_bit)
    assert profile.relative_entropy[0] == near((cross - 1.5) * per_bit)


def test_the_named_backgrounds():
    uniform, blosum = (
        se.column_entropy(["WE", "WE"], background=x) for x in ("uniform", "blosum62")
    )
    assert uniform.relative_entropy[0] == near(math.log2(20))
    assert blosum.relative_entropy[0] == near(math.log2(1.002 / 0.014))


@pytest.mark.parametrize(("gaps", "is_scored"), [(3, True), (4, False)])
def test_jsd_scores_a_column_with_up_to_three_gaps_in_ten(gaps, is_scored):
    rows = ["WWWWWWWWWWW" + x + "W" for x in "-" * gaps + "L" * (10 - gaps)]
    assert np.isfinite(se.column_entropy(rows, jsd=True, smooth=0).jsd[-2]) == is_scored


def test_jsd_points_to_the_coverage_when_fragments_blank_it():
    rows = ["MKWEFLHIPQ"] * 5 + ["MKW-------"] * 5
    with pytest.warns(se.InputWarning, match="7 of 10 columns.*min_coverage"):
        se.column_entropy(rows, jsd=True)
    assert np.isfinite(se.column_entropy(rows, jsd=True, min_coverage=0.8).jsd).all()


def test_one_genome_cannot_decide_the_divergence_nor_a_large_group_swamp_it():
    rows = by_column("A" * 130 + "G", "A" * 100 + "G" * 31, "A" * 100 + "-" * 30 + "N")
    profile = se.column_entropy(rows, groups="x" * 100 + "y" * 30 + "z")
    assert profile.divergence[3:12:3].tolist() == near([bits([40, 1]), bits([20, 21]), 1])
    assert profile.group_rows == {"x": 100, "y": 30, "z": 1}


@pytest.mark.parametrize(("gaps", "columns"), [("ignore", [3]), ("symbol", [3, 4])])
def test_only_the_variable_sites_with_their_plain_counts(gaps, columns):
    rows = by_column("AAAN", "CCtT", "GG-G")
    profile = se.column_entropy(rows, variable=True, counts=True, gaps=gaps, weights="henikoff")
    assert profile.column.tolist() == columns
    assert [profile[x][0] for x in "ACGT"] == [0, 2, 0, 2]


def test_no_variable_site_is_an_empty_table():
    profile = se.column_entropy(["AC", "AC"], variable=True, weights="henikoff", groups="xy")
    assert (len(profile), list(profile.to_dict())[-1]) == (0, "divergence")


@given(alignments("ACGTacg-N", most_rows=12), st.integers(1, 9))
def test_no_count_depends_on_how_rows_and_sites_are_cut(rows, size):
    groups = ["xyz"[index % 3] for index in range(len(rows) + 1)]
    rows = [rows[0], *rows]
    with mock.patch.object(counts, "_COUNTS_PER_BLOCK", 18 * size):
        pieces = (next(as_pieces([row], "dna")) for row in rows)
        profile = se.column_entropy(pieces, groups=groups, counts=True)
    columns = twins.states(rows, "ACGT")
    expected = [
        [x for x, own in zip(column, groups, strict=True) if own == group].count("G")
        for column in columns
        for group in dict.fromkeys(groups)
    ]
    assert profile["G"].tolist() == expected


def test_a_limit_counts_only_the_sites_that_were_asked_for_and_vary(monkeypatch):
    monkeypatch.setattr(counts, "MAX_COUNTS", 100)
    rows = ["A" * 50, "C" * 25 + "A" * 25]
    with pytest.raises(se.InputError, match="limit"):
        se.column_entropy(rows)
    assert se.column_entropy(rows, range="24-50").entropy.tolist() == [1, 1] + [0] * 25
