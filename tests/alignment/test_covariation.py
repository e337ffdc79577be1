import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from support import alignments, near
from twins import alignments as twins


@given(alignments("ACGT-N", most_rows=20, most_columns=14), st.sampled_from(["none", "henikoff"]))
def test_mutual_information_agrees_with_its_twin(rows, weights):
    rows = [f"{row}A" for row in rows]
    found, columns = (
        se.covariation(rows, max_gaps=1, weights=weights, alphabet="dna"),
        twins.states(rows, "ACGT"),
    )
    each = twins.henikoff(rows, "ACGT") if weights == "henikoff" else [1] * len(rows)
    pairs = zip(found.column_i - 1, found.column_j - 1, strict=True)
    assert found.mi.tolist() == near(
        [twins.mutual_information(columns[i], columns[j], each) for i, j in pairs]
    )


def test_the_average_product_is_taken_off():
    found = se.covariation(["AGA", "AGC", "CTA", "CTC"])
    assert found.mi_apc.tolist() == near([1 - 0.5 * 0.5 / (1 / 3), 0, 0])


def test_gappy_columns_are_left_out_first():
    found = se.covariation(["A-A", "C-C", "GGG"])
    assert (found.column_i.tolist(), found.column_j.tolist(), np.isnan(found.position_i).all()) == (
        [1],
        [3],
        True,
    )


def test_too_many_columns_are_refused_with_a_way_out():
    with pytest.raises(se.InputError, match="`range"):
        se.covariation(["A" * 5001] * 2)
