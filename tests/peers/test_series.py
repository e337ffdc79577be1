import pytest

import seqentropy as se
from support import DATA, near

pytestmark = [pytest.mark.peers, pytest.mark.filterwarnings("ignore")]
SERIES = {
    "tied": se.read_series(DATA / "synthetic_rr.csv", column="rr"),
    "noise": se.read_series(DATA / "synthetic_noise.tsv.gz", column="1/f")[:6000],
}


@pytest.mark.parametrize("name", SERIES)
@pytest.mark.parametrize("m", [2, 3])
def test_template_measures_are_antropys(name, m):
    antropy, values = pytest.importorskip("antropy"), SERIES[name]
    tolerance = float(0.2 * values.std(ddof=1))
    assert se.sample_entropy(values, m) == near(antropy.sample_entropy(values, m, tolerance))
    assert se.approximate_entropy(values, m) == near(antropy.app_entropy(values, m, tolerance))


@pytest.mark.parametrize("name", SERIES)
@pytest.mark.parametrize(("m", "delay"), [(3, 1), (5, 2)])
def test_permutation_measures_are_ordpys(name, m, delay):
    ordpy, values = pytest.importorskip("ordpy"), SERIES[name]
    settings = {"dx": m, "taux": delay, "base": "e", "normalized": False}
    assert se.permutation_entropy(values, m, delay=delay) == near(
        ordpy.permutation_entropy(values, **settings)
    )
    assert se.weighted_permutation_entropy(values, m, delay=delay) == near(
        ordpy.weighted_permutation_entropy(values, **settings)
    )
