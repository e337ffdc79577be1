import math

import numpy as np
import pytest

import seqentropy as se
from support import DATA, fasta, near

pytestmark = [pytest.mark.peers, pytest.mark.filterwarnings("ignore")]
GLOBINS = [
    row.tobytes().decode().upper() for row in se.read_alignment(DATA / "globins.sto").letters
]


@pytest.mark.parametrize("smooth", [0, 3])
def test_jsd_is_score_conservations(smooth, peer, save):
    printed = peer(
        "score_conservation",
        "-w",
        smooth,
        save("a.fa", fasta(*GLOBINS)),
        package="conservation-code",
    )
    ours = se.column_entropy(GLOBINS, jsd=True, smooth=smooth).jsd
    assert np.nan_to_num(ours, nan=-1000) == near(np.loadtxt(printed.splitlines(), usecols=1), 1e-5)


def test_a_logos_heights_and_widths_are_weblogos(save):
    weblogo = pytest.importorskip("weblogo")
    with open(save("a.fa", fasta(*GLOBINS))) as file:  # noqa: PTH123
        theirs = weblogo.LogoData.from_seqs(
            weblogo.read_seq_data(file, alphabet=weblogo.seq.unambiguous_protein_alphabet)
        )
    ours = se.column_entropy(GLOBINS)
    assert ours.information * math.log(2) == near(theirs.entropy)
    assert ours.counted / ours.rows == near(theirs.weight)
