import shutil
import subprocess

import pytest


@pytest.fixture
def peer(save):
    """Run another program and return what it prints, or skip the test if it is not installed."""

    def ran(program, *arguments, package):
        if not shutil.which(program):
            pytest.skip(f"needs {package}")
        return subprocess.run(
            [program, *map(str, arguments)], capture_output=True, text=True, check=True
        ).stdout

    return ran
