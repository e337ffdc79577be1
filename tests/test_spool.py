import numpy as np
import pytest

from seqentropy._support import spool


def rows_with_changes(share, rows=40, columns=3_000):
    random = np.random.default_rng(1)
    matrix = np.tile(random.integers(4, size=columns, dtype=np.uint8), (rows, 1))
    return np.where(random.random(matrix.shape) < share, np.uint8(9), matrix)


@pytest.mark.parametrize("share", [0, 0.01, 0.5])
@pytest.mark.parametrize(
    "view",
    [
        np.asarray,
        np.asfortranarray,
        lambda x: x[::2, 5:90],
        lambda x: x[:4, :64],
        lambda x: x[:, :0],
    ],
)
def test_rows_come_back_as_they_went_in(share, view):
    matrix = view(rows_with_changes(share))
    with spool.Spool() as kept:
        kept.add({"letters": matrix})
        [item] = kept
    np.testing.assert_array_equal(item["letters"], matrix, strict=True)


def test_similar_rows_need_no_temporary_file(monkeypatch, tmp_path):
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 30_000)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with spool.Spool() as kept:
        kept.add(rows_with_changes(0.01))
        with pytest.raises(OSError, match="TMPDIR"):
            kept.add(rows_with_changes(0.5))
