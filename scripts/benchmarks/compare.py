"""Race each job against its peer, side by side, and print a Markdown table of the medians."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from races import RACES
from timing import arguments_of, measure
from workloads import prepare


def how_to_install(needs, python):
    """Return the command that would install a peer, or nothing if it is there."""
    if needs is None:
        return None
    manager, package, *program = needs.split(":")
    if manager == "apt":
        return None if shutil.which(program[0]) else f"apt install {package}"
    probe = f"import importlib.util as u, sys; sys.exit(not u.find_spec('{package}'))"
    return f"pip install {package}" if subprocess.run([python, "-c", probe]).returncode else None


def row_for(race, options):
    """Return a row of the table, and whether all is well."""
    if advice := how_to_install(race.needs, options.peer_python):
        return [race.job, "", "", race.peer_name, f"absent: `{advice}`", "", "", "", ""], True
    python = options.peer_python if (race.needs or "").startswith("pip") else sys.executable
    sides = {"ours": arguments_of(race.ours), "peer": arguments_of(race.peer, python)}
    prepare([*sides["ours"], *sides["peer"]], options.folder)
    runs = {side: [] for side in sides}
    for _ in range(options.repeats):
        for side, arguments in sides.items():
            run = measure(arguments, options.folder, options.folder / f"{side}.out")
            inner = (
                float(run.output.read_text().partition("\n")[0]) if race.is_call else run.seconds
            )
            runs[side].append(run._replace(seconds=inner))
    ours, peer = (statistics.median(run.seconds for run in runs[side]) for side in sides)
    our_peak, peer_peak = (max(run.megabytes for run in runs[side]) for side in sides)
    agree = race.agree and bool(race.agree(runs["ours"][-1], runs["peer"][-1]))
    met = peer / ours >= race.target and our_peak <= (race.megabytes or our_peak)
    cells = [
        race.job,
        f"{ours:.3g}",
        f"{our_peak:,.0f}",
        race.peer_name,
        f"{peer:.3g}",
        f"{peer_peak:,.0f}",
    ]
    cells += [
        f"{peer / ours:.3g}",
        f"{race.target:.2g}".replace("1e+02", "100") + " MISSED" * (not met),
    ]
    return [*cells, {None: "–", True: "yes", False: "NO"}[agree]], met and agree is not False


def main():
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description=__doc__,
        epilog="scripts/benchmark --scale runs the jobs at ten times their size instead.",
    )
    parser.add_argument(
        "names", nargs="*", metavar="JOB", help=", ".join(race.name for race in RACES)
    )
    parser.add_argument(
        "--folder", type=Path, default=Path("build/benchmark"), help="for the inputs: 2 GB"
    )
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--peer-python",
        type=os.path.abspath,
        default=sys.executable,
        help="the Python that has the peers",
    )
    options = parser.parse_args()
    if unknown := set(options.names) - {race.name for race in RACES}:
        parser.error(f"there is no job named {min(unknown)}")
    print("| Job | Seconds | MB | Peer | Seconds | MB | Times as fast | Target | Same answer |")
    print("|---|--:|--:|---|--:|--:|--:|--:|---|")
    verdicts = []
    for race in RACES:
        if race.name in (options.names or [race.name]):
            cells, is_well = row_for(race, options)
            verdicts.append(is_well)
            print("|", " | ".join(cells), "|", flush=True)
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
