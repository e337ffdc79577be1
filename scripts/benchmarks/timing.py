"""Running a command, and measuring its time and peak memory."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(__file__).with_name("programs.py")

# A child's peak memory starts from its parent's, so a bare interpreter stands in between.
_LAUNCHER = """
import os, resource, sys, time
if cap := int(sys.argv[1]):
    resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
print("\\n", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: Path
    messages: str


def arguments_of(command, folder, python=sys.executable):
    """Split a command, expand its ``*`` in `folder`, and prefer a program that `python` has."""
    first, *words = shlex.split(command)
    rest = []
    for word in words:
        matches = sorted(folder.glob(word)) if "*" in word else []
        rest += [str(path.relative_to(folder)) for path in matches] or [word]
    if first.startswith("py:"):
        return [python, str(PROGRAMS), first.removeprefix("py:"), *rest]
    return [shutil.which(first, path=Path(python).parent) or first, *rest]


class Failure(Exception):
    """A command ended with an error, of which this is the last line."""


def measure(arguments, folder, output, cap_megabytes=0):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, str(int(cap_megabytes * 1e6))]
    with output.open("wb") as file:
        done = subprocess.run(
            [*launcher, *arguments],
            cwd=folder,
            env=environment,
            stdout=file,
            stderr=subprocess.PIPE,
            text=True,
        )
    if done.returncode:
        raise Failure(done.stderr.strip().rpartition("\n")[0].strip().rpartition("\n")[2])
    seconds, peak = done.stderr.split()[-2:]
    return Run(
        float(seconds),
        int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6,
        output,
        done.stderr,
    )
