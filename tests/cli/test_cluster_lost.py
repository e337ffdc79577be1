"""A cluster that goes away, at each stage of a run. All of it is on the loopback interface."""

import asyncio
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import distributed
import pytest

from seqentropy._support import dask_client

# What Dask's client does when it loses the scheduler while a task is being submitted: its attempt
# to reconnect dies, the tasks stay pending, and closing the client raises the same error.
RECONNECTING_DIES = """
import distributed

async def dies(client):
    raise RuntimeError("dictionary changed size during iteration")

assert distributed.Client._reconnect
distributed.Client._reconnect = dies
"""


@pytest.fixture
def cluster():
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
    ) as running:
        yield running


@pytest.fixture
def start(cluster, save):
    """Starts `seq` in a process of its own, so that what it prints as it exits is seen too."""
    processes = []

    def started(until, preamble=""):
        program = f"{preamble}\nfrom seqentropy.cli.main import main\nmain()"
        job = ["seq", *[save("a.fa", ">a\nACGT\n")] * 3, "-o", "out.tsv"]
        process = subprocess.Popen(
            [sys.executable, "-c", program, *job, "--scheduler", cluster.scheduler_address],
            stderr=subprocess.PIPE,
            text=True,
        )
        processes.append(process)
        while process.poll() is None and not until():
            time.sleep(0.02)
        return process

    yield started
    for process in processes:
        process.kill()
        process.communicate()


def never_answer(handlers, request):
    """Leave the requests of one kind unanswered, and return the list in which they gather."""
    received = []

    def ignore(**message):
        received.append(message)

    async def hold(**message):
        ignore(**message)
        await asyncio.Event().wait()

    handlers[request] = ignore if request == "update-graph" else hold
    return received


def assert_one_message(process):
    (error,) = process.communicate(timeout=60)[1].splitlines()
    assert "closed, or cancelled the work" in error
    assert (process.returncode, Path("out.tsv").exists()) == (1, False)


def test_while_the_workers_are_counted(cluster, start):
    scheduler, counts = cluster.scheduler, []
    identity = scheduler.handlers["identity"]

    async def held_once_connected(**message):
        if any(name.startswith("Client") for name in scheduler.clients):
            counts.append(message)
            await asyncio.Event().wait()
        return identity(**message)

    scheduler.handlers["identity"] = held_once_connected
    process = start(until=lambda: counts)
    cluster.close()
    assert_one_message(process)


@pytest.mark.parametrize("preamble", ["", RECONNECTING_DIES], ids=["plainly", "reconnecting dies"])
def test_while_tasks_are_pending(preamble, cluster, start):
    tasks = never_answer(cluster.scheduler.stream_handlers, "update-graph")
    process = start(until=lambda: len(tasks) == 3, preamble=preamble)
    cluster.close()
    assert_one_message(process)


def test_while_results_are_fetched(cluster, start):
    fetches = never_answer(cluster.scheduler.handlers, "gather")
    process = start(until=lambda: fetches)
    cluster.close()
    assert_one_message(process)


def test_a_cluster_that_closes_in_the_middle_gets_one_message(save):
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=0, **settings) as closing:
        job = ["seq", *[save("a.fa", "ACGT")] * 400, "-o", "out.tsv"]
        process = subprocess.Popen(
            [sys.executable, "-m", "seqentropy", *job, "--scheduler", closing.scheduler_address],
            stderr=subprocess.PIPE,
            text=True,
        )
        while process.poll() is None and not closing.scheduler.tasks:
            time.sleep(0.05)
    *warnings, error = process.communicate()[1].splitlines()
    assert "closed, or cancelled the work" in error
    assert (len(warnings), process.returncode, Path("out.tsv").exists()) == (1, 1, False)


def test_ctrl_c_stops_the_wait_and_leaves_no_file(cluster, start):
    tasks = never_answer(cluster.scheduler.stream_handlers, "update-graph")
    restored = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = start(until=lambda: len(tasks) == 3, preamble=restored)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[1].strip() == ""
    assert (process.returncode, Path("out.tsv").exists()) == (130, False)


def test_a_cluster_without_workers_is_waited_for_with_a_warning(cluster, start):
    cluster.sync(cluster.scheduler.retire_workers, list(cluster.scheduler.workers))
    process = start(until=lambda: cluster.scheduler.tasks)
    assert "no workers yet" in process.stderr.readline()
    cluster.scale(2)
    process.communicate(timeout=60)
    assert (process.returncode, Path("out.tsv").read_text().count("\n")) == (0, 4)


def test_an_unreachable_scheduler_gets_one_message(run, save, monkeypatch):
    monkeypatch.setattr(dask_client, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        found = run("seq", save("a.fa", ">a\nACGT\n"), "--scheduler", address, status=1)
    assert found.err.startswith("Error: No Dask scheduler answers")
    assert found.err.count("\n") == 1
