"""Running the manual's examples, for the tests and for scripts/pictures.

A ``console`` block holds commands after ``$``, continued on indented lines, each followed by what
it prints. A ``pycon`` block is a doctest. A page's blocks share a folder that has our ``data``.
"""

import contextlib
import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMAND = r"(?m)^\$ (.*\n(?:  .*\n)*)((?:(?!\$ ).*\n)*)"


def shell(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "LC_ALL": "C.UTF-8"}
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env=environment,
        text=True,
        input="",
        capture_output=True,
    )
    return done.stdout + done.stderr


def differences(page, folder):
    """Run a page's examples, and describe those that do not print what the page says."""
    (folder / "data").symlink_to(ROOT / "data")
    found, names = [], {}
    for kind, block in re.findall(r"(?ms)^```(console|pycon)\n(.*?)^```", page.read_text()):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, page.name, 0)
            with contextlib.chdir(folder):
                doctest.DocTestRunner(verbose=False).run(test, out=found.append, clear_globs=False)
            names = test.globs
            continue
        for command, expected in re.findall(COMMAND, block):
            printed = shell(command, folder)
            if printed.split() != expected.split():
                found.append(f"$ {command}\nprints:\n{printed}")
    return found
