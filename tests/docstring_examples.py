"""A pytest plugin: the docstrings' examples run in an empty folder, beside our ``data``."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _folder_for_examples(request):
    if isinstance(request.node, pytest.DoctestItem):
        folder = request.getfixturevalue("tmp_path")
        (folder / "data").symlink_to(Path(__file__).parent.parent / "data")
        request.getfixturevalue("monkeypatch").chdir(folder)
