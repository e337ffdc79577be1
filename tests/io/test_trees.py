import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from support import DATA, ROOT, near

SAVED = ROOT / "tests/saved"
ASSAY = json.loads((SAVED / "version-1-table.json").read_text())


def test_a_table_tree_saved_by_version_1_still_opens():
    found = se.read_tree(SAVED / "version-1-table.json").predict(
        {"dose": [1, 5, 5, 9], "strain": ["wild", "wild", "mutant", None]}
    )
    assert found.predicted.tolist() == ["grows", "grows", "dies", "dies"]


def test_an_alignment_tree_saved_by_version_1_still_opens():
    found = se.read_tree(SAVED / "version-1-alignment.json").predict(
        se.read_sequences(DATA / "synthetic_virus.fa.gz")
    )
    assert dict(zip(found.id, found.predicted, strict=True)) == se.read_groups(
        DATA / "synthetic_hosts.tsv"
    )


def test_a_saved_tree_is_the_same_tree(tmp_path):
    table = se.read_table(DATA / "synthetic_assay.csv")
    tree = se.DecisionTree.fit(table, target="outcome", prune=False)
    se.write_tree(tree, tmp_path / "a.json.gz")
    opened = se.read_tree(tmp_path / "a.json.gz")
    assert str(opened) == str(tree)
    assert opened.predict(table).probability == near(tree.predict(table).probability)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(ASSAY)[:-20], "damaged"),
        ("[1]", "no tree"),
        (json.dumps(ASSAY | {"version": 3}), "version 3.*upgrade"),
        (json.dumps(ASSAY | {"nodes": ASSAY["nodes"][:-1]}), "wrong child"),
        (json.dumps(ASSAY | {"classes": ["one"]}), "counts"),
    ],
)
def test_a_damaged_or_newer_tree_is_refused(text, cause, save):
    with pytest.raises(se.InputError, match=cause):
        se.read_tree(save("a.json", text))


@given(
    st.sampled_from(["counts", "attribute", "threshold", "branches"]),
    st.sampled_from([None, "x", -1, 99, [], [[0, 0]], {}]),
)
def test_no_wrong_field_of_a_node_gets_past(tmp_path_factory, field, value):
    root = ASSAY["nodes"][0]
    if field == "threshold" and isinstance(value, int):
        value = [value]
    (path := tmp_path_factory.mktemp("tree") / "a").write_text(
        json.dumps(ASSAY | {"nodes": [root | {field: value}, *ASSAY["nodes"][1:]]})
    )
    with pytest.raises(se.InputError, match="damaged"):
        se.read_tree(path)
