"""Columns, arrays and recorders' files. How a table's text is read is tested with the tables."""

import gzip
import math
import struct
import sys
from pathlib import Path

import edfio
import numpy as np
import pytest

import seqentropy as se
from support import near

WAVE = np.arange(600) * 29 % 97 - 48.0
TABLE = 'time,Fp1-F7,"a,b",Cz,note\n' + "".join(
    f"{i},{i % 2},{i % 3},{i % 4},x\n" for i in range(12)
)


def names(path, **options):
    return [series.name for series in se.stream_series(path, **options)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"column": "cz, fp1-f7"}, ["Cz", "Fp1-F7"]),
        ({"column": "a,b"}, ["a,b"]),
        ({"column": ["2-3", 4, "Cz"]}, ["Fp1-F7", "a,b", "Cz"]),
        ({"column": "1-4", "ignore": "1,3"}, ["Fp1-F7", "Cz"]),
        ({"ignore": "1-3"}, ["Cz"]),
    ],
)
def test_columns_are_chosen_by_lists_and_ranges(options, expected, save):
    assert names(save("a.csv", TABLE), **options) == expected


def test_pages_of_comments_do_not_make_a_table_a_sequence(save):
    assert names(save("a", "# a note\n" * 10_000 + TABLE), column="cz") == ["Cz"]


def test_one_long_line_of_letters_below_a_comment_is_a_sequence(save):
    assert names(save("a", "# a note\n" + "ACGT" * 50_000)) == ["sequence"]


def test_all_leaves_out_times_and_says_so(save):
    with pytest.warns(se.InputWarning, match="'time' only rises"):
        assert names(save("a.csv", TABLE), column="all") == ["Fp1-F7", "a,b", "Cz"]


def test_all_leaves_out_times_that_were_rounded_until_they_repeat(save):
    rows = "".join(f"{i / 256:.2f},{x},{i // 300}\n" for i, x in enumerate(WAVE))
    with pytest.warns(se.InputWarning, match="'time' only rises"):
        assert names(save("a.csv", "time,Cz,stage\n" + rows), column="all") == ["Cz", "stage"]


@pytest.mark.parametrize(
    "options", [{"column": "Pz"}, {"column": "4-9"}, {"ignore": "Pz"}, {"ignore": "1-4"}, {}]
)
def test_a_wrong_choice_lists_the_columns(options, save):
    with pytest.raises(se.InputError, match=r"a\.csv: .*'Fp1-F7', 'a,b', 'Cz'"):
        names(save("a.csv", TABLE), **options)


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        ("3", [3]),
        ("3e1\r\n\r\n", [30]),
        ("\n3\n", [math.nan, 3]),
        ("NA\n3\n", [math.nan, 3]),
    ],
)
def test_a_bare_column_may_stop_being_plain_far_down(end, expected, save):
    series = se.read_series(save("a.txt", "1.5\n-2\n" * 600 + end))
    assert series.tolist() == near([1.5, -2] * 600 + expected)


@pytest.mark.parametrize("end", ["3 4", "3..1", "1e999"])
def test_a_bare_column_with_a_stray_line_is_refused(end, save):
    with pytest.raises(se.InputError, match=r"a\.txt"):
        se.read_series(save("a.txt", "1.5\n-2\n" * 600 + end))


@pytest.mark.parametrize("is_turned", [False, True])
def test_time_is_the_longer_side_of_an_array(is_turned, tmp_path):
    channels = WAVE.reshape(3, 200)
    np.save(tmp_path / "a.npy", channels.T if is_turned else channels)
    assert [
        x.tolist() for x in se.stream_series(tmp_path / "a.npy", column="all")
    ] == channels.tolist()


def recording(kind="Edf", labels=("EEG", "Resp")):
    signal = getattr(edfio, f"{kind}Signal")
    signals = [signal(WAVE, 100, label=labels[0]), signal(WAVE[:150] / 10, 25, label=labels[1])]
    return getattr(edfio, kind)(
        signals, annotations=[edfio.EdfAnnotation(1, None, "lights off")]
    ).to_bytes()


@pytest.mark.parametrize("kind", ["Edf", "Bdf"])
@pytest.mark.parametrize(
    "change",
    [
        bytes,
        gzip.compress,
        lambda x: x.replace(b"DF+C", b"DF+D"),
        lambda x: x[:236] + b"-1      " + x[244:],
        lambda x: x[:168] + b" " * 16 + x[184:],  # anonymized, with no date
        lambda x: x[:1024].replace(b" ", b"\0").replace(b"DF\0A", b"DF A") + x[1024:],
        lambda x: x[:1024].replace(b".", b",") + x[1024:],
    ],
)
def test_each_channel_has_its_own_units_and_rate(kind, change, save):
    eeg, breath = se.stream_series(save("a.rec", change(recording(kind))), column="all")
    assert [(x.name, x.rate) for x in (eeg, breath)] == [("EEG", 100), ("Resp", 25)]
    assert [*eeg, *breath] == near([*WAVE, *WAVE[:150] / 10], 1e-3)


def test_an_epoch_in_seconds_follows_each_channels_rate(run):
    found = run("mse", "--column", "all", "--epoch", "2.5s", "--scales", 1, stdin=recording())
    assert list(zip(found.numbers("points"), found.numbers("start"), strict=True)) == [
        (250, 0),
        (250, 250),
        (62, 0),
        (62, 62),
    ]


def test_channels_that_share_a_label_stay_apart(save):
    path = save("a.edf", recording(labels=["EEG", "EEG"]))
    assert len(se.read_series(path, column="EEG#2")) == 150
    with pytest.raises(se.InputError, match="channels are 'EEG#1', 'EEG#2'"):
        se.read_series(path, column="EEG")


@pytest.mark.parametrize("kind", ["Edf", "Bdf"])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda x: x[:-1], "truncated"),
        (lambda x: x[: -(len(x) - 1024) // 6], "5 whole data records, but its header says 6"),
        (lambda x: x[:600], "truncated"),
        (lambda x: x[:200], "truncated"),
        (lambda x: x[:244] + b"-1      " + x[252:], "records last -1 s"),
        (lambda x: x[:252] + b"many" + x[256:], "damaged"),
        (lambda x: x.replace(b"DF+C", b"DF+D").replace(b"+4\x14\x14", b"+8\x14\x14"), "gaps"),
    ],
)
def test_a_damaged_or_broken_recording_is_refused(kind, damage, cause, save):
    with pytest.raises(se.InputError, match=cause):
        se.read_series(save("a.edf", damage(recording(kind))), column=1)


@pytest.mark.parametrize(("start", "has_gap"), [(b"+0.504", False), (b"+0.506", True)])
def test_a_gap_is_half_a_sample_or_more(start, has_gap, save):
    note = [edfio.EdfAnnotation(0, None, "lights off")]
    edf = edfio.Edf([edfio.EdfSignal(WAVE, 100)], annotations=note, data_record_duration=0.1)
    exact = b"+0.5\x14\x14\0\0"
    data = edf.to_bytes()
    assert exact in data
    path = save("a.edf", data.replace(b"DF+C", b"DF+D").replace(exact, start + b"\x14\x14"))
    if has_gap:
        with pytest.raises(se.InputError, match="gaps"):
            se.read_series(path)
    else:
        assert se.read_series(path).tolist() == near(WAVE.tolist(), 1e-3)


def test_a_channel_that_cannot_be_given_its_units_is_pointed_out(save):
    path = save("a.edf", recording().replace(b"-48     ", b" " * 8))
    with pytest.warns(se.InputWarning, match="'EEG' has no readable range"):
        assert se.read_series(path, column="EEG").max() == 32767


def test_a_hypnogram_is_no_recording(save):
    stages = edfio.Edf([], annotations=[edfio.EdfAnnotation(0, 30, "Sleep stage W")])
    with pytest.raises(se.InputError, match="only annotations"):
        se.read_series(save("a.edf", stages.to_bytes()))


@pytest.fixture
def record(save):
    """Each frame has two samples of the fast channel, and one of the slow."""
    save("r.dat", struct.pack("<9h", 10, 20, 1, 30, -32768, 2, 50, 60, 3))
    return save(
        "r.hea", "r 2 50 3\nr.dat 16x2 10/mV 16 0 0 0 0 fast\nr.dat 16 1/mV 16 0 0 0 0 slow\n"
    )


def test_wfdb_channels_keep_their_rates_and_missing_values(record):
    fast, slow = se.stream_series(record, column="all")
    assert [*fast, *slow, fast.rate, slow.rate] == near([1, 2, 3, math.nan, 5, 6, 1, 2, 3, 100, 50])


def test_the_segments_of_a_record_are_one_series(record, save):
    save("s.dat", struct.pack("<3h", 1, 2, 3))
    save("s.hea", "s 1 50 3\ns.dat 16 1/mV 16 0 0 0 0 II\n")
    assert se.read_series(save("m.hea", "m/2 1 50 6\ns 3\ns 3\n")).tolist() == [1, 2, 3] * 2


def test_beats_are_the_intervals_between_normal_neighbours(record, save):
    normal, ectopic, rhythm_change = 1, 5, 28
    marks = [
        (normal, 5),
        (normal, 40),
        (rhythm_change, 10),
        (normal, 35),
        (ectopic, 20),
        (normal, 60),
        (normal, 50),
    ]
    whole = struct.pack("<8H", *(code << 10 | step for code, step in marks), 0)
    save("r.atr", whole)
    Path("r.dat").unlink()
    assert se.read_series(record, beats="atr").tolist() == [0.8, 0.9, 1]
    save("r.atr", whole[:-4])
    with pytest.raises(se.InputError, match="truncated"):
        se.read_series(record, beats="atr")


def test_beats_marked_on_two_leads_are_refused(record, save):
    normal, lead = 1 << 10, 62 << 10
    save("r.qrs", struct.pack("<6H", normal + 10, normal, lead + 1, normal + 50, lead, 0))
    with pytest.raises(se.InputError, match="1 beat on more than one lead"):
        se.read_series(record, beats="qrs")


def test_a_header_that_wfdb_would_not_find_is_refused(record, save):
    with pytest.raises(se.InputError, match="must be uncompressed"):
        se.read_series(save("r.hea.gz", gzip.compress(Path(record).read_bytes())))


def test_what_is_wrong_with_a_record_is_named(record, save, monkeypatch):
    def refused(cause, path=record, **options):
        with pytest.raises(se.InputError, match=cause):
            se.read_series(path, **options)

    refused("'dat', 'hea'", beats="qrs")
    refused(r"\.hea file", "r.dat")
    refused(r"\.hea file", save("a.txt", "1\n2\n"), beats="atr")
    refused("damaged", save("b.hea", "\n"))
    save("r.dat", bytes(6))
    refused("6 bytes of 18", column=1)
    monkeypatch.setitem(sys.modules, "wfdb", None)
    refused(r"seqentropy\[wfdb\]")


def test_a_shorter_column_ends_at_its_last_value(save):
    path = save("a.csv", "ann,bob\n1,5\n2,\n3,7\n4,\n5,\n")
    assert se.read_series(path, column="bob").tolist() == near([5, math.nan, 7])
