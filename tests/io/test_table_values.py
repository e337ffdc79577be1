import pytest
from clean_table import columns_of

import seqentropy as se


def test_na_beside_other_codes_needs_a_word(save):
    path = save("a", "id,region\na,EU\nb,NA\nc,\n")
    with pytest.raises(se.InputError, match="`na"):
        columns_of(path)
    assert [columns_of(path, na=marks)["region"] for marks in ("", "NA")] == [
        ["EU", "NA", None],
        ["EU", None, None],
    ]


def distinct(path, ignore_case=False, **options):
    table = se.read_table(path, ignore_case=ignore_case)
    return se.table_entropy(table, **options).distinct.tolist()


def hosts(**times):
    return "host,y\n" + "".join(f"{name},a\n" * n for name, n in times.items())


@pytest.mark.parametrize(
    "times", [{"pig": 2, "Pig": 1}, {"pig": 18, "PIG": 2}, {"pig": 2, "pig.": 1}]
)
def test_a_rare_spelling_is_a_slip(times, save):
    with pytest.warns(se.InputWarning, match="taken as 'pig'"):
        assert distinct(save("a", hosts(**times))) == [1, 1]


def test_two_common_spellings_need_a_word(save):
    path = save("a", hosts(lac=17, Lac=2))
    with pytest.raises(
        se.InputError, match=r"'lac' 17 times and 'Lac' 2 times.*`nominal`.*`ignore_case"
    ):
        distinct(path)
    assert (distinct(path, nominal="host"), distinct(path, ignore_case=True)) == ([2, 1], [1, 1])


def test_genotypes_keep_their_case_and_an_accent_is_one_however_it_is_stored(save):
    assert distinct(save("a", hosts(AA=3, Aa=1, aa=3))) == [3, 1]
    assert distinct(save("b", "host,y\n" + "caf\xe9,a\ncafe\u0301,a\n" * 3)) == [1, 1]


def test_long_ids_stay_apart(save):
    ids = [90071992547409920 + step for step in range(3)]
    path = save("a", "id,y\n" + "".join(f"{x},a\n" for x in ids))
    assert columns_of(path)["id"] == list(map(str, ids))
    assert distinct(path) == [3, 1] == se.table_entropy({"id": ids, "y": "aaa"}).distinct.tolist()


@pytest.mark.parametrize(("one", "other"), [("4.1", "4.10"), ("07", "7")])
def test_codes_that_become_one_number_are_reported(one, other, save):
    path = save("a", f"lineage,y\n{one},a\n{other},b\n")
    with pytest.warns(se.InputWarning, match=f"'{one}' and '{other}'.*`nominal`"):
        assert se.attribute_gains(se.read_table(path), target="y").gain == 0
    assert se.attribute_gains(se.read_table(path), target="y", nominal="lineage").gain == 1


def test_long_ids_may_be_negative(save):
    ids = ["-9007199254740993", "-9007199254740992"]
    assert columns_of(save("a", "\n".join(["hash", *ids])))["hash"] == ids
