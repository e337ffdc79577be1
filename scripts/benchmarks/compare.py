"""Race each job against its peer, side by side, and print a Markdown table of the medians."""

import argparse
import fnmatch
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from races import GROUPS, RACES
from timing import Failure, arguments_of, measure
from workloads import prepare

HEADER = """\
| Job | Seconds | MB | Peer | Seconds | MB | Times as fast | Target | Same answer |
|---|--:|--:|---|--:|--:|--:|--:|---|"""


def python_for(peer, pythons):
    """Return the Python in which a peer runs, or say how to install the peer."""
    if not peer.needs:
        return sys.executable
    manager, package, name = peer.needs.split(":")
    if manager == "apt" and shutil.which(name):
        return sys.executable
    probe = f"import importlib.util as u, sys; sys.exit(not u.find_spec('{name}'))"
    for python in pythons if manager == "pip" else []:
        if subprocess.run([python, "-c", probe]).returncode == 0:
            return python
    raise Failure(f"the peer is absent: `{manager} install {package}`")


def run_side_by_side(race, options):
    """Return the last run of ours and of any peer, with the median seconds and the peak memory."""
    sides = {"ours": (race.ours, sys.executable, options.repeats)}
    if peer := race.peer:
        python = python_for(peer, options.peer_python or [sys.executable])
        sides["peer"] = peer.command, python, 1 if peer.runs_once else options.repeats
    for command, *_ in sides.values():
        prepare(command, options.folder, options.size)
    runs = {side: [] for side in sides}
    for turn in range(options.repeats):
        for side, (command, python, repeats) in sides.items():
            if turn < repeats:
                arguments = arguments_of(command, options.folder, python)
                run = measure(arguments, options.folder, options.folder / f"{side}.out")
                if race.is_call:
                    with run.output.open("rb") as file:
                        run = run._replace(seconds=float(file.readline()))
                runs[side].append(run)
    medians = {
        side: repeated[-1]._replace(
            seconds=statistics.median(run.seconds for run in repeated),
            megabytes=max(run.megabytes for run in repeated),
        )
        for side, repeated in runs.items()
    }
    return medians["ours"], medians.get("peer")


def row_for(race, options):
    """Return a row of the table, and whether all is well."""
    try:
        ours, peer = run_side_by_side(race, options)
    except Failure as failure:
        return [race.job, "", "", f"NOT RUN: {failure}", *[""] * 5], False
    agree = race.agree and bool(race.agree(ours, peer))
    is_slow = bool(race.target) and peer.seconds / ours.seconds < race.target
    is_large = bool(race.megabytes) and ours.megabytes > race.megabytes
    targets = [f"{race.target:.3g}" + " MISSED" * is_slow] if race.target else []
    targets += [f"{race.megabytes:,} MB" + " MISSED" * is_large] if race.megabytes else []
    cells = [race.job, f"{ours.seconds:.3g}", f"{ours.megabytes:,.0f}"]
    if peer:
        cells += [race.peer.name + " (one run)" * race.peer.runs_once, f"{peer.seconds:.3g}"]
        cells += [f"{peer.megabytes:,.0f}", f"{peer.seconds / ours.seconds:.3g}"]
    else:
        cells += ["–"] * 4
    cells += [", ".join(targets) or "–", {None: "–", True: "yes", False: "NO"}[agree]]
    return cells, not (is_slow or is_large or agree is False)


def parse_options():
    groups = (f"{name} ({', '.join(x.name for x in races)})" for name, races in GROUPS.items())
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description=__doc__,
        epilog="scripts/benchmark --scale runs the jobs at ten times their size instead.",
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="JOB", help=f"jobs, groups or patterns: {'; '.join(groups)}")
    add("--folder", type=Path, default=Path("build/benchmark"), help="for the inputs: 4 GB")
    add("--repeats", type=int, default=3)
    add("--size", type=float, default=1, help="scale the inputs; the targets are for 1")
    add("--peer-python", type=os.path.abspath, action="append", help="has the peers; repeatable")
    options = parser.parse_args()
    options.races = [] if options.names else RACES
    for name in options.names:
        races = GROUPS.get(name) or [x for x in RACES if fnmatch.fnmatch(x.name, name)]
        options.races += races or parser.error(f"there is no job named {name}")
    if options.size != 1:
        options.folder /= f"size-{options.size:g}"
    return options


def main():
    options, verdicts = parse_options(), []
    print(HEADER)
    for race in options.races:
        cells, is_well = row_for(race, options)
        verdicts.append(is_well)
        print("|", " | ".join(cells), "|", flush=True)
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
