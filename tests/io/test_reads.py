import io
from unittest import mock

import numpy as np
import pytest
from Bio.SeqIO.QualityIO import FastqGeneralIterator
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.complexity.reads import deinterleaved, paired
from seqentropy.io import reads as module
from seqentropy.io.sequences import fastq as scanner
from support import fastq

READ = st.tuples(st.text("aé@+ ", max_size=5), st.text("ACGTN", max_size=9), st.sampled_from("F@+"))


def chunks(folder, text, size, name="a"):
    (folder / name).write_bytes(text.encode())
    with mock.patch.object(scanner, "CHUNK_BYTES", size):
        return list(module.read_reads(folder / name, "auto", "auto"))


def everything(mates):
    return module.chosen_text(mates, np.ones(len(mates[0]), bool)).tobytes().decode()


@given(st.lists(READ, min_size=1, max_size=8), st.sampled_from(["\n", "\r\n"]), st.integers(1, 80))
def test_the_scanner_finds_what_biopython_finds_and_copies_it_whole(
    tmp_path_factory, reads, line_end, size
):
    text = "".join(
        f"@r{title}\n{bases}\n+\n{quality * len(bases)}\n" for title, bases, quality in reads
    )
    found = chunks(tmp_path_factory.mktemp("reads"), (text + "\n").replace("\n", line_end), size)
    letters = [
        x.letters[i : i + n].tobytes().decode()
        for x in found
        for i, n in zip(x.starts, x.lengths, strict=True)
    ]
    assert letters == [bases for _, bases, _ in FastqGeneralIterator(io.StringIO(text))]
    assert "".join(everything([x]) for x in found) == text.replace("\n", line_end)


@given(st.integers(1, 21))
def test_a_file_cut_anywhere_in_its_last_read_is_refused(tmp_path_factory, cut):
    with pytest.raises(se.InputError, match=r"read 2.*truncated"):
        chunks(
            tmp_path_factory.mktemp("reads"), fastq({"a": "ACGT", "b": "ACGTACGT"})[: -1 - cut], 16
        )


@given(st.integers(1, 9), st.integers(1, 90), st.integers(1, 90))
def test_mates_stay_in_step_whatever_the_chunks(tmp_path_factory, pairs, size, other_size):
    folder = tmp_path_factory.mktemp("reads")
    firsts, seconds = (
        [fastq({f"r{i}/{mate}": "A" * (mate * i)}) for i in range(pairs)] for mate in (1, 2)
    )
    both = "".join(a + b for a, b in zip(firsts, seconds, strict=True))
    from_two = paired(
        chunks(folder, "".join(firsts), size), chunks(folder, "".join(seconds), other_size, "b")
    )
    assert "".join(map(everything, from_two)) == both
    assert "".join(map(everything, deinterleaved(chunks(folder, both, size)))) == both


@pytest.mark.parametrize(
    ("one", "other", "are_mates"),
    [
        ("a 1:N", "a 2:N", True),
        ("a.1", "a.2", True),
        ("a1", "a2", False),
        ("a/2", "a/1", False),
        ("a", "ab", False),
    ],
)
def test_mates_are_known_by_name(one, other, are_mates, tmp_path):
    pairs = deinterleaved(chunks(tmp_path, fastq({one: "A", other: "C"}), 999))
    if are_mates:
        assert sum(len(first) for first, _ in pairs) == 1
    else:
        with pytest.raises(se.InputError, match="out of step"):
            list(pairs)
