"""What every tabular result offers."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

import seqentropy as se
from support import DATA, near

GLOBINS, DAYS = DATA / "globins.sto", DATA / "tennis.csv"
RESULTS = {
    "records": lambda: se.sequence_table(se.read_sequences(GLOBINS)),
    "no records": lambda: se.sequence_table(["ACGT"]).take(slice(0)),
    "windows": lambda: se.window_entropy("ACGTTTNNNNNA" * 9, window=4),
    "reads": lambda: se.read_scores(se.read_sequences(DATA / "synthetic_R1.fq.gz")),
    "columns": lambda: se.column_entropy(se.read_alignment(GLOBINS), reference="HBB_HUMAN"),
    "text that starts missing": lambda: se.column_entropy(["NAC", "NAT"], alphabet="dna"),
    "codons": lambda: se.codon_entropy(["ATGGCT" * 9, "ATGGCC" * 9]),
    "pairs": lambda: se.covariation(se.read_alignment(GLOBINS)),
    "curve": lambda: se.multiscale_entropy(np.random.default_rng(0).normal(size=3000)),
    "indices": lambda: RESULTS["curve"]().summary(),
    "validation": lambda: se.cross_validate(se.read_table(DAYS), target="play", folds=2),
    "gains": lambda: se.attribute_gains(se.read_table(DAYS), target="play"),
    "regions": lambda: se.sequence_table({"a": "ACGTAC"}, region=["a:1-2", "a:2-6"]),
    "low complexity": lambda: se.low_complexity({"a": "ACGT", "b": "T" * 20}),
    "counts by group": lambda: se.column_entropy(
        {"a": "ACGTAC" * 2, "b": "ACGTAA" * 2}, groups={"a": "x", "b": "y"}, counts=True
    ),
    "words": lambda: se.column_entropy(se.read_alignment(GLOBINS), k=3),
    "diversity": lambda: se.diversity(se.read_alignment(GLOBINS), window=20),
    "conserved": lambda: se.conserved_regions(se.read_alignment(GLOBINS)),
    "residues": lambda: se.structure_scores(
        globins := se.read_alignment(GLOBINS),
        se.column_entropy(globins),
        se.read_model(DATA / "haemoglobin.pdb.gz"),
    ),
    "text": lambda: se.text_entropy("1223334444"),
    "cuts": lambda: se.discretize_table({"x": range(20), "y": ["a"] * 10 + ["b"] * 10}, target="y"),
    "predictions": lambda: se.DecisionTree.fit(days := se.read_table(DAYS), target="play").predict(
        days
    ),
    "table": lambda: se.table_entropy(se.read_table(DAYS)),
}


@pytest.fixture(params=RESULTS)
def result(request):
    return RESULTS[request.param]()


def cells(column):
    return [None if pd.isna(x) else x for x in column]


def test_a_result_goes_through_pandas_and_its_files(result, save):
    frame = result.to_pandas()
    frame.to_csv("a.csv", index=False)
    frame.head(50).to_excel("a.xlsx", index=False)
    assert {x: cells(frame[x]) for x in frame} == {x: cells(result[x]) for x in result.to_dict()}
    assert pd.read_csv("a.csv").shape == (len(result), len(frame.columns))
    assert list(pd.read_excel("a.xlsx", engine="openpyxl")) == list(frame)


def test_a_result_goes_through_polars_and_its_files(result):
    frame = pl.DataFrame(result.to_dict())
    frame.write_parquet(parquet := io.BytesIO())
    read = pl.read_parquet(parquet.getvalue())
    assert {x.name: cells(x) for x in read} == {x: cells(result[x]) for x in result.to_dict()}
    assert frame.write_csv().count("\n") == len(result) + 1


def test_a_frame_can_be_edited_without_touching_the_result():
    result = se.sequence_table(["ACGT", "AACC"])
    frame = result.to_pandas()
    frame.loc[0, ["entropy", "alphabet"]] = [9, "edited"]
    assert (list(result["entropy"]), frame["alphabet"][1]) == (near([2, 1]), "dna")


def test_the_rows_shown_are_the_first_rows_written(result, save):
    se.write(result, "a.tsv", format="tsv")
    written = pd.read_csv("a.tsv", sep="\t", nrows=10)
    title, *lines = repr(result).splitlines()
    assert title.startswith(f"{type(result).__name__}: {len(result):,} row")
    assert (lines[0].split(), len(lines) - 1) == (list(written), len(written))
    for name in written.select_dtypes("number"):
        end = f" {lines[0]} ".index(f" {name} ") + len(name)
        shown = [float(line[:end].split()[-1].replace("NA", "nan")) for line in lines[1:]]
        assert shown == pytest.approx(list(written[name]), rel=1e-5, nan_ok=True)


def test_names_are_shown_as_text():
    result = se.sequence_table({"<b>a&b\u202e": "AACG"})
    assert "<td>&lt;b&gt;a&amp;b\\u202e</td>" in result._repr_html_()
    assert "<td>1.5</td>" in result._repr_html_()
    assert "<b>a&b\\u202e" in repr(result)


def test_a_column_that_is_not_there_lists_those_that_are():
    result = se.sequence_table(["ACGT"])
    assert ("entropy" in result, "relative_entropy" in result) == (True, False)
    with pytest.raises(KeyError, match="only 'id', "):
        result["relative_entropy"]
