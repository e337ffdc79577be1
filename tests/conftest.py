import csv
import importlib.util
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from seqentropy.cli.main import invoke

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Work in an empty folder, and save text or bytes there under a name."""
    monkeypatch.chdir(tmp_path)

    def saved(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return saved


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(self.out.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))

    def column(self, name):
        return [row[name] for row in self.rows]

    def numbers(self, name):
        return [float(cell.replace("NA", "nan")) for cell in self.column(name)]


@pytest.fixture
def run(save, capfdbinary, monkeypatch, tmp_path_factory):
    """Run the command line in this process, and insist on an exit status."""

    def ran(*arguments, stdin=b"", status=0):
        piped = tmp_path_factory.mktemp("stdin") / "stdin"
        piped.write_bytes(stdin if isinstance(stdin, bytes) else stdin.encode())
        with piped.open() as file:
            monkeypatch.setattr(sys, "stdin", file)
            returned = invoke(list(map(str, arguments)))
        outcome = Outcome(
            returned, *(x.decode(errors="surrogateescape") for x in capfdbinary.readouterr())
        )
        assert outcome.status == status, outcome.err
        return outcome

    return ran


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and parallel workers must agree on each test's name."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_modifyitems(items):
    for item in items:
        if item.name == "seqentropy.alignment.align.align" and not importlib.util.find_spec(
            "kalign"
        ):
            item.add_marker(pytest.mark.skip(reason="no Kalign here"))
