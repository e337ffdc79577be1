import decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import seqentropy as se
from support import near

COLUMNS = {
    "dose": [1, 2, None, 8, 9, 3],
    "strain": ["p", None, "p", "q", "q", "p"],
    "y": ["a", "a", "a", "b", "b", None],
}
TABLES = {
    "polars": lambda: pl.DataFrame(COLUMNS),
    "polars' own types": lambda: pl.DataFrame(COLUMNS).cast(
        {"dose": pl.Decimal(4, 1), "strain": pl.Categorical, "y": pl.Enum(["a", "b"])}
    ),
    "pandas": lambda: pd.DataFrame(COLUMNS),
    "pandas' nullable types": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "a masked array": lambda: COLUMNS | {"dose": np.ma.masked_equal([1, 2, 0, 8, 9, 3], 0)},
    "decimals": lambda: COLUMNS | {"dose": [x and decimal.Decimal(x) for x in COLUMNS["dose"]]},
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_with_holes(kind):
    with pytest.warns(se.InputWarning, match="'y' is missing in 1 row"):
        gains = se.attribute_gains(TABLES[kind](), target="y")
    assert gains.known.tolist() == [4, 4]
    assert [*gains.gain, gains.threshold[0]] == near([0.8, 0.8, 5])


def test_polars_columns_as_labels_and_rows_to_predict():
    table = pl.DataFrame({"dose": [1, 2, 8, 9], "dies": [False, False, True, True]})
    tree = se.DecisionTree.fit(table.drop("dies"), table["dies"])
    assert tree.target == "dies"
    assert tree.predict(pl.DataFrame({"dose": [7, None]})).probability.tolist() == [1, 0.5]
    assert se.information_gain(table["dose"], table["dies"]) == 1


@pytest.mark.parametrize("column", [pd.Series, pl.Series])
def test_one_column_of_sequences_is_an_alignment(column):
    gains = se.attribute_gains(column(["AC", "AC", "AG", "AG"]), list("xxyy"))
    assert (gains.attribute.tolist(), gains.gain.tolist()) == (["2", "1"], [1, 0])
