import pytest
from clean_table import CLEAN, TABLE, columns_of

import seqentropy as se


def test_a_last_category_named_average_is_data(save):
    assert (
        se.read_table(
            save("a", "grade,n\nGood,1\nPoor,2\nGood,3\nGood,4\nGood,3\nAverage,5\n")
        ).rows
        == 6
    )


def test_a_total_is_no_row(save):
    with pytest.warns(se.InputWarning, match="line 6"):
        assert columns_of(save("a", CLEAN + "Total,1199.25,10\nMean dose,300,2.5\n")) == TABLE


GENES = "gene,length\nS,10\nE,30\nM,20\nORF3,61\n"


@pytest.mark.parametrize(
    "last", ["Sum,121", "average,30.3", "Median,25", "SD,22.07", "SEM,11", "N,4\nMin,10\nMax,61"]
)
def test_each_statistic_is_known_by_its_value(last, save):
    with pytest.warns(se.InputWarning, match="left out"):
        assert se.read_table(save("a", GENES + last)).rows == 4


@pytest.mark.parametrize("last", ["N,7", "N,4", "MAX,61", "SD,23", "Sum,120", "Count,"])
def test_a_row_is_never_dropped_for_its_name(last, save):
    assert se.read_table(save("a", GENES + last)).rows == 5


def test_a_gene_above_a_total_stays(save):
    with pytest.warns(se.InputWarning, match="line 7: 'Total' sums"):
        assert se.read_table(save("a", GENES + "N,4\nTotal,125\n"))["gene"][-1] == "N"


def test_a_total_that_is_wrong_is_kept_and_reported(save):
    with pytest.warns(se.InputWarning, match="line 6: 'Total' does not sum"):
        assert se.read_table(save("a", GENES + "Total,500\n")).rows == 5
