import ast
import subprocess
import sys

import pytest

import seqentropy as se
from support import ROOT

PACKAGE = ROOT / "seqentropy"
LAYERS = [
    {"measures"},
    {"sequence"},
    {"alignment", "complexity", "series"},
    {"gain"},
    {"io", "plot"},
    {"cli"},
    {"__main__"},
]
"""Lowest first, above the loose modules of the package. A layer's members ignore each other."""
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))


def height(part):
    return next((index for index, layer in enumerate(LAYERS) if part in layer), -1)


def imports_of(module):
    for node in ast.walk(ast.parse((PACKAGE / module).read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_point_down():
    def is_allowed(own, other):
        return other == own or height(other) < height(own) or height(other) == -1

    ours = (
        (x, name.split(".")[1])
        for x in MODULES
        for name in imports_of(x)
        if name.startswith("seqentropy.")
    )
    assert {
        (str(x), other) for x, other in ours if not is_allowed(x.with_suffix("").parts[0], other)
    } == set()


@pytest.mark.parametrize(
    ("library", "part"), [("matplotlib", "plot"), ("click", "cli"), ("xopen", "io")]
)
def test_one_part_alone_draws_prints_or_opens(library, part):
    assert {
        x.parts[0] for x in MODULES if any(name.startswith(library) for name in imports_of(x))
    } == {part}


@pytest.mark.parametrize("arguments", [["--help"], ["columns", "--help"], ["mse", "--help"]])
def test_help_loads_nothing_heavy(arguments):
    probe = f"import sys; from seqentropy.cli.main import invoke; invoke({arguments}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", probe], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"matplotlib", "scipy", "Bio", "dask", "pandas"}.isdisjoint(loaded)


@pytest.mark.parametrize("package", [se, se.plot])
def test_every_public_name_is_documented(package):
    public = [name for name in package.__all__ if not name.startswith("_")]
    assert [name for name in public if not getattr(package, name).__doc__] == []
