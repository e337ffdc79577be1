import io
import itertools
import math
from pathlib import Path

import pytest
from Bio import SeqIO
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.sequence.records import as_batches
from support import VARIED, fastq, near, random_text, repetitive
from twins import sequences as twins
from twins.counts import bits

READS = st.lists(repetitive("ACGT" * 4 + "auN", 4), max_size=4)
SETTINGS = st.sampled_from([(50, 5), (25, 3), (8, 2)])


@given(READS, SETTINGS)
def test_the_default_score_agrees_with_its_twin(reads, settings):
    found = se.read_scores(reads, window=settings[0], k=settings[1])
    assert found.score.tolist() == near([twins.read_score(read, *settings) for read in reads])


@given(READS, SETTINGS)
def test_bbduks_score_agrees_with_its_twin_to_the_last_bit(reads, settings):
    found = se.read_scores(reads, method="bbduk", window=settings[0], k=settings[1])
    assert found.score.tolist() == [twins.bbduk_score(read, *settings) for read in reads]


def test_a_long_read_is_scored_across_stretches():
    read = random_text("ACGT", 700) + "AC" * 400
    assert se.read_scores([read]).score[0] == near(twins.read_score(read, 50, 5))


def test_a_short_varied_read_fails_only_bbduk():
    assert [se.read_scores([VARIED[:20]], method=x).kept[0] for x in ("entropy", "bbduk")] == [
        True,
        False,
    ]


def test_a_perfect_read_passes_the_highest_threshold():
    assert se.read_scores([VARIED], threshold=1).kept[0]


def test_dust_scores_the_share_left_unmasked():
    assert se.read_scores([VARIED + "A" * 50, "NNN"], method="dust").score.tolist() == near(
        [0.5, math.nan]
    )


@pytest.mark.parametrize(("rule", "kept"), [("either", [False, False]), ("both", [True, False])])
def test_mates_share_their_fate(rule, kept):
    found = se.read_scores([VARIED, "A" * 50], ["G" * 50, "C" * 50], drop_pair=rule)
    assert found.kept[found.mate == 1].tolist() == found.kept[found.mate == 2].tolist() == kept


def test_protein_scores_the_share_that_seg_leaves():
    found = se.read_scores(["MKVLHTEYWRDFSGPICANQ", "MKVLHTEYWRDF" + "Q" * 36, "XXX"])
    assert found.score.tolist() == near([1, 0.25, math.nan])
    assert (found.method, found.kept.tolist()) == ("seg", [True, False, False])


@pytest.mark.parametrize(
    ("text", "method"), [("MEELPQ", "entropy"), ("MEELPQ", "dust"), ("ACGT", "seg")]
)
def test_a_method_for_the_other_alphabet_is_refused(text, method):
    with pytest.raises(se.InputError, match=f"the {method} method is for"):
        se.read_scores([text], method=method)


def test_every_column_by_hand():
    found = se.read_scores({"p/1": "AAAC", "p/2": "ACGT"}, interleaved=True, k=1, threshold=0.4)
    assert {name: column.tolist() for name, column in found.to_dict().items()} == {
        "id": ["p/1", "p/2"], "mate": [1, 2], "score": near([bits([3, 1]) / 2, 1]), "kept": [True, True],
    }  # fmt: skip


def in_batches(text, sizes):
    """Return the reads of a FASTQ text as a stream, in batches of these sizes in turn."""
    records, stream = list(SeqIO.parse(io.StringIO(text), "fastq")), []
    for size in itertools.takewhile(lambda _: records, itertools.cycle(sizes)):
        stream += as_batches(records[:size], verbatim=True)
        del records[:size]
    return se.RecordStream(iter(stream))


SIZES = st.lists(st.integers(0, 5), min_size=1, max_size=3).filter(any)


@given(st.integers(1, 9), SIZES, SIZES)
def test_mates_stay_in_step_whatever_the_batches(tmp_path_factory, pairs, sizes, other_sizes):
    firsts = [fastq({f"r{i}/1": VARIED[: 20 + i]}) for i in range(pairs)]
    seconds = [fastq({f"r{i}/2": VARIED if i % 3 else "A" * 30}) for i in range(pairs)]
    both, path = list(map(str.__add__, firsts, seconds)), tmp_path_factory.mktemp("reads") / "out"
    for blocks in (
        se.stream_filter(
            in_batches("".join(firsts), sizes), in_batches("".join(seconds), other_sizes)
        ),
        se.stream_filter(in_batches("".join(both), sizes), interleaved=True),
    ):
        se.write(blocks, path)
        assert path.read_text() == "".join(pair for i, pair in enumerate(both) if i % 3)


@pytest.mark.parametrize(
    ("one", "other"), [("a 1:N", "a 2:N"), ("a.1", "a.2"), ("é_1", "é_2"), ("a", "a x")]
)
def test_mates_are_known_by_name(one, other):
    assert len(se.read_scores({one: VARIED}, {other: VARIED})) == 2


@pytest.mark.parametrize(
    ("one", "other"), [("a1", "a2"), ("a/2", "a/1"), ("a", "ab"), ("a/1", "a/23")]
)
def test_other_names_are_out_of_step(one, other):
    with pytest.raises(se.InputError, match="out of step"):
        se.read_scores({one: VARIED}, {other: VARIED})


def test_a_last_read_needs_its_mate():
    with pytest.raises(se.InputError, match="'b', has no mate"):
        se.read_scores({"a/1": "AC", "a/2": "AC", "b": "AC"}, interleaved=True)


def test_a_call_writes_every_file_that_the_command_writes(run, save):
    files = [save(f"{x}.fq", fastq({f"p/{x}": VARIED, f"q/{x}": "G" * 50})) for x in (1, 2)]
    names = {"output_mates": "2.fq", "rejected": "no.fa", "scores": "s.csv", "report": "x_mqc.json"}
    for folder in ("call", "command"):
        Path(folder).mkdir()
    blocks = se.stream_filter(*map(se.read_sequences, files))
    se.write_filtered(blocks, "call/1.fq", **{key: f"call/{x}" for key, x in names.items()})
    options = (f"--{key.replace('_', '-')}=command/{name}" for key, name in names.items())
    run("filter", *files, "-o", "command/1.fq", *options)
    call, command = (
        {x.name: x.read_text() for x in Path(folder).iterdir()} for folder in ("call", "command")
    )
    assert call == command
    assert (call["1.fq"], call["2.fq"]) == (fastq({"p/1": VARIED}), fastq({"p/2": VARIED}))
    assert call["no.fa"] == f">q/1\n{'G' * 50}\n>q/2\n{'G' * 50}\n"


def test_a_file_that_cannot_be_written_stops_them_all(save):
    with pytest.raises(se.InputError, match="no qualities"):
        se.write_filtered(se.stream_filter([VARIED, "AAAAAAAA"]), "a.fa", rejected="b.fq")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("text", "method", "window"),
    [("ACGTC" * 12, "dust", 16), ("MKVLHTEYQQQQQQQQWRDFSG", "seg", 20)],
)
def test_a_masking_method_takes_the_window(text, method, window):
    usual, own = (se.read_scores([text], method=method, window=x).score[0] for x in (None, window))
    assert usual < own == 1


def test_reads_that_are_saved_while_ctrl_c_is_being_handled_are_whole(save):
    try:
        raise KeyboardInterrupt
    except KeyboardInterrupt:
        se.write_filtered(se.stream_filter([VARIED] * 20_000), "saved.fa")
    assert Path("saved.fa").read_text().count(">") == 20_000
