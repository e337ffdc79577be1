"""Small inputs, and strategies that make more."""

import random
from pathlib import Path

import pytest
from hypothesis import strategies as st

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
VARIED = "TGCAGTCCATAGGCTAACGTTCGAGATTGCCTACTGAACCGGTATCAGCG"
"""Fifty bases in which no five recur."""


def near(expected, tolerance=1e-9):
    return pytest.approx(expected, abs=tolerance, nan_ok=True)


def fasta(*sequences):
    return "".join(f">s{number}\n{text}\n" for number, text in enumerate(sequences, 1))


def fastq(reads):
    return "".join(f"@{name}\n{text}\n+\n{'F' * len(text)}\n" for name, text in reads.items())


def random_text(letters, size, seed=0):
    return "".join(random.Random(seed).choices(letters, k=size))


def repetitive(letters, most=6):
    """Stretches of random letters, and of short units repeated."""
    varied = st.builds(random_text, st.just(letters), st.integers(0, 40), st.integers(0, 999))
    repeat = st.builds(
        lambda unit, size: (unit * 60)[:size],
        st.text(letters, min_size=1, max_size=4),
        st.integers(4, 60),
    )
    return st.lists(varied | repeat, max_size=most).map("".join)


@st.composite
def alignments(draw, letters, most_rows=8, most_columns=90):
    """Rows that depart from a common ancestor in a few places or many."""
    width, seed = draw(st.integers(1, most_columns)), draw(st.integers(0, 999))
    ancestor, chance = random_text(letters, width, seed), random.Random(seed)
    rates = draw(st.lists(st.sampled_from([0, 0.02, 0.2, 0.9]), min_size=1, max_size=most_rows))
    return [
        "".join(chance.choice(letters) if chance.random() < rate else x for x in ancestor)
        for rate in rates
    ]
