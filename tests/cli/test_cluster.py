"""A real Dask cluster of two worker processes, on the loopback interface."""

import sys
from pathlib import Path

import distributed
import pytest

from seqentropy._support.cluster import map_jobs
from support import DATA, fasta


class DiesOnce(distributed.WorkerPlugin):
    """Kills the first worker that starts a task."""

    def __init__(self, witness):
        self.witness = witness

    def transition(self, key, start, finish, **_):
        import os

        if finish == "executing" and not self.witness.exists():
            self.witness.touch()
            os._exit(1)


@pytest.fixture(scope="module")
def cluster():
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**settings, silence_logs=50) as running:
        yield running


@pytest.fixture
def jobs(save):
    pieces = [save("a.fa", fasta("AC-T", "ACGT")), save("b.fa", ">r/11-14\nAGGT\n>t\nTGGT\n")]
    groups = save("g.tsv", "id\tgroup\ns1\tx\ns2\ty\nr\tx\nu\ty\n")
    return {
        "seq": [
            "seq",
            DATA / "lambda.fa",
            save("doubtful.fa", fasta("ACGTRYKM" * 20)),
            *pieces,
            "-k",
            2,
        ],
        "regions": ["seq", *pieces, "--region", "t:1-2", "--background", "a.fa"],
        "columns": ["columns", DATA / "globins.sto", *pieces, "--weights", "henikoff"],
        "stack": ["columns", *pieces, "--stack", "--reference", "r", "--groups", groups],
        "diversity": ["diversity", DATA / "globins.sto", *pieces],
        "codons": ["codons", *[save("c.fa", fasta("ATGGCT", "ATGGCC"))] * 2],
        "mse": [
            "mse",
            DATA / "synthetic_rr.csv",
            save("short.csv", "rr\n1\n2\n"),
            "--column",
            "rr",
        ],
    }


@pytest.mark.parametrize(
    "name", ["seq", "regions", "columns", "stack", "diversity", "codons", "mse"]
)
def test_a_cluster_gives_the_bytes_and_the_warnings_of_a_local_run(name, jobs, cluster, run):
    assert run(*jobs[name], "--scheduler", cluster.scheduler_address) == run(*jobs[name])


def test_a_bad_files_error_arrives_intact(cluster, run, save):
    job = "seq", save("good.fa", fasta("ACGT")), save("bad.fa", fasta("AC%T")), "-o", "out.tsv"
    assert (
        run(*job, "--scheduler", cluster.scheduler_address, status=1).err == run(*job, status=1).err
    )
    assert not Path("out.tsv").exists()


def test_a_killed_worker_loses_nothing(jobs, cluster, run, tmp_path):
    import cloudpickle

    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    with distributed.Client(cluster, set_as_default=False) as client:
        client.register_plugin(DiesOnce(tmp_path / "killed"), name="dies")
        remote = run(*jobs["seq"], "--scheduler", cluster.scheduler_address)
    assert (tmp_path / "killed").exists()
    assert remote.out == run(*jobs["seq"]).out


def test_more_items_than_are_sent_ahead_come_back_in_order(cluster):
    outcomes = map_jobs(abs, range(-300, 0), cluster.scheduler_address)
    assert list(outcomes) == [*range(300, 0, -1)]


def test_a_missing_extra_says_how_to_install_it(jobs, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[cluster]" in run(*jobs["seq"], "--scheduler", "tcp://127.0.0.1:1", status=1).err


def test_stdin_cannot_travel(run):
    assert "shared file system" in run("seq", "--scheduler", "tcp://127.0.0.1:1", status=2).err
