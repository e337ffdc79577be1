import pytest

import seqentropy as se
from support import AMINO_ACIDS, DATA, fasta, random_text
from twins import sequences as twins

pytestmark = [pytest.mark.peers, pytest.mark.filterwarnings("ignore")]


def with_repeats(letters, seed):
    parts = (
        random_text(letters, 80, seed + i)
        + random_text(random_text(letters, 1 + i % 4, i), 9 + i % 50, i)
        for i in range(200)
    )
    return "".join(parts) + random_text(letters, 80)


@pytest.mark.parametrize(
    "text",
    [str(next(se.read_sequences(DATA / "lambda.fa")).seq), with_repeats("ACGT", 1)],
    ids=["lambda", "repeats"],
)
def test_dust_is_pydustmaskers(text):
    theirs = pytest.importorskip("pydustmasker").DustMasker(text).mask()
    assert se.mask(text) == theirs != text


@pytest.mark.parametrize(
    "text",
    [str(next(se.read_sequences(DATA / "sevenless.fa")).seq), with_repeats(AMINO_ACIDS, 1)],
    ids=["sevenless", "repeats"],
)
def test_seg_is_segmaskers(text, peer, save):
    lines = peer("segmasker", "-in", save("a.fa", fasta(text)), package="ncbi-blast+").splitlines()[
        1:
    ]
    marked = {
        i for first, _, last in map(str.split, lines) for i in range(int(first), int(last) + 1)
    }
    assert se.low_complexity(text).tolist() == twins.regions(marked) != []


@pytest.mark.parametrize("threshold", [0.3, 0.7, 0.95])
def test_the_bbduk_method_keeps_bbduks_reads(threshold, peer, run):
    reads = DATA / "synthetic_R1.fq.gz"
    options = (
        "-Xmx200m",
        "t=1",
        "qin=33",
        "int=f",
        f"in={reads}",
        "out=stdout.fq",
        f"entropy={threshold}",
    )
    assert run("filter", reads, "--method", "bbduk", "--threshold", threshold).out == peer(
        "bbduk.sh", *options, package="bbmap"
    )
