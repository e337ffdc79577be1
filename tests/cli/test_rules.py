"""What holds for every command."""

import gzip
import os
import re
import resource
import signal
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import click
import numpy as np
import pytest

from examples import shell
from seqentropy.cli.main import cli
from support import DATA, fasta, fastq, random_text

PROGRAM = [sys.executable, "-m", "seqentropy"]
NAMES = cli.list_commands(click.Context(cli))
MANY = fasta(*(random_text("ACGT", 60, seed) for seed in range(20))) * 1000


@pytest.mark.parametrize("name", NAMES)
def test_help_ends_with_an_example(name, run):
    assert (
        run(name, "--help").out.rpartition("Example:")[2].strip().startswith(f"seqentropy {name} ")
    )


@pytest.mark.parametrize("name", NAMES)
def test_help_lists_every_option_once_and_the_common_ones_first(name, run):
    text = run(name, "--help").out
    options = [x for x in cli.get_command(None, name).params if isinstance(x, click.Option)]
    listed = re.findall(r"(?m)^  (?:-\w, )?(-[\w-]+)", text.partition("Common options")[2])
    assert sorted(listed) == sorted(["--help", *(x.opts[-1] for x in options)])
    headings = re.findall(r"(?m)^(\w[\w ]+):$", text)
    assert (headings[0], headings[-2]) == ("Common options", "Running")


def test_help_puts_an_option_under_its_subject(run):
    sections = run("columns", "--help").out.split("\n\n")
    for heading, flag in [("Common", "--output"), ("Figure", "--scheme"), ("Other", "--jsd")]:
        assert [f" {flag} " in x for x in sections if x.startswith(heading)] == [True]


@pytest.mark.parametrize("name", [x for x in NAMES if x not in ("logo", "structure", "predict")])
def test_an_absent_file_is_named(name, run):
    assert run(name, "absent", status=1).err == "Error: absent: No such file or directory.\n"


@pytest.mark.parametrize("name", ["seq", "window", "mask", "filter"])
def test_an_empty_file_is_an_empty_result_in_a_pipeline(name, run):
    run(name, "-o", "out.gz")
    assert gzip.decompress(Path("out.gz").read_bytes()).count(b"\n") == (name in ("seq", "window"))


@pytest.mark.parametrize(
    "name", ["columns", "codons", "covary", "mse", "text", "table", "gain", "tree", "discretize"]
)
def test_an_empty_file_is_an_error_elsewhere(name, run):
    assert "empty" in run(name, status=1).err


def test_a_short_option_means_one_thing_everywhere():
    meanings = defaultdict(set)
    for name in NAMES:
        for option in cli.get_command(click.Context(cli), name).params:
            for spelling in option.opts:
                meanings[spelling].add(option.name)
    assert {spelling for spelling, names in meanings.items() if len(names) > 1} == set()


def test_quiet_keeps_only_warnings(run):
    assert run("seq", stdin="ACGT").err == "seq: 1 DNA record, 4 letters; entropy in bits\n"
    assert [line[:8] for line in run("seq", "-q", stdin="ACGTRYKM" * 20).err.splitlines()] == [
        "Warning:"
    ]


@pytest.mark.parametrize(
    "options",
    [
        ["-k", 0],
        ["--base", 1],
        ["--plot", "a.gif"],
        ["-o", "a.xlsx"],
        ["--region", "a:9-1"],
        ["--threads", 0],
    ],
)
def test_bad_usage_exits_2(options, run):
    assert run("seq", *options, stdin="ACGT", status=2).out == ""


@pytest.mark.parametrize(
    "job",
    [
        "window lambda.fa --step 1",
        "mask lambda.fa",
        "filter synthetic_R1.fq.gz",
        "columns globins.sto --weights henikoff --jsd",
        "covary globins.sto --weights identity",
        "mse synthetic_rr.csv --column rr --measure fuzzy",
    ],
)
def test_threads_change_no_byte(job, run):
    name, file, *options = job.split()
    for threads in (1, 3):
        run(name, DATA / file, *options, "--threads", threads, "-o", f"{threads}.gz")
    assert Path("1.gz").read_bytes() == Path("3.gz").read_bytes()


def test_a_failed_run_leaves_older_files_and_nothing_else(run, save):
    save("out.tsv", "older")
    run(
        "seq", save("a.fa", MANY + ">late\nAC%GT\n"), "-o", "out.tsv", "--plot", "out.png", status=1
    )
    assert (sorted(map(str, Path().iterdir())), Path("out.tsv").read_text()) == (
        ["a.fa", "out.tsv"],
        "older",
    )


def test_an_input_is_never_an_output_under_any_name(run, save):
    Path("link").symlink_to(save("a.fa", ">a\nACGT\n"))
    assert "also an input" in run("mask", "a.fa", "-o", "link", status=2).err
    assert "also an input" in run("seq", "--background", "link", "-o", "a.fa", status=2).err


def test_two_outputs_cannot_share_a_file(run):
    assert "Two outputs" in run("filter", "-o", "a", "--rejected", "./a", status=2).err


def test_replacing_a_file_keeps_its_links_and_privacy(run, save):
    Path(save("real", "older")).chmod(0o600)
    Path("link").symlink_to("real")
    run("seq", "-o", "link", stdin="ACGT")
    assert (
        Path("link").is_symlink(),
        Path("real").read_text()[:2],
        Path("real").stat().st_mode & 0o777,
    ) == (True, "id", 0o600)


def test_a_named_pipe_is_written_in_place(run):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        run("seq", "-o", "pipe", stdin="ACGT")
        assert (reader.read(2), Path("pipe").is_fifo()) == (b"id", True)


def test_a_full_disk_leaves_neither_mate(save):
    reads = save("r.fq", fastq({"r": random_text("ACGT", 100)}) * 2000)
    done = subprocess.run(
        [*PROGRAM, "filter", reads, reads, "-o", "1.fq", "-O", "2.fq"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, list(Path().iterdir())) == (1, [Path(reads)])
    assert done.stderr in ("Error: 1.fq: File too large.\n", "Error: 2.fq: File too large.\n")


def test_a_full_temporary_folder_is_named(save, tmp_path):
    done = subprocess.run(
        [*PROGRAM, "columns", "--weights", "henikoff"],
        input=fasta(*["ACGT" * 1000, "AGGT" * 1000] * 3000),
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
    )
    assert done.stderr.startswith(f"Error: {tmp_path}: File too large.")
    assert (done.returncode, "Set TMPDIR" in done.stderr) == (1, True)


def test_a_figure_is_drawn_whatever_backend_the_shell_names(save):
    printed = shell(f"MPLBACKEND=inline seqentropy seq {save('a.fa', 'ACGT')} --plot a.png", Path())
    assert Path("a.png").read_bytes().startswith(b"\x89PNG"), printed


@pytest.mark.parametrize(("options", "status"), [([], 141), (["--plot", "a.png"], 0)])
def test_a_closed_pipe_is_silent_and_costs_no_figure(options, status, save):
    with subprocess.Popen(
        [*PROGRAM, "seq", "-q", save("a.fa", MANY), *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait(), Path("a.png").exists()) == (
            b"",
            status,
            bool(options),
        )


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGXCPU, signal.SIGUSR1])
def test_an_interrupted_run_leaves_no_file(stop, save):
    np.save("a.npy", np.random.default_rng(0).normal(size=500_000))
    command = [*PROGRAM, "mse", "a.npy", "--measure", "fuzzy", "-o", "out.tsv"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)
    ) as process:
        while len(list(Path().iterdir())) < 2 and process.poll() is None:
            time.sleep(0.2)
        process.send_signal(stop)
        assert (process.stderr.read().strip(), process.wait(), list(Path().iterdir())) == (
            b"",
            128 + stop,
            [Path("a.npy")],
        )


def test_an_interrupt_is_heeded_while_the_reader_is_stalled(save):
    reads = save("r.fq", fastq({"r": random_text("ACGT", 100)}) * 100_000)
    with subprocess.Popen([*PROGRAM, "filter", reads], stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM


@pytest.mark.parametrize(
    ("ending", "status"),
    [("-o a.tsv 2>&-", "0"), ("-o a.tsv 2>/dev/full", "0"), (">&-", "1"), ("- <&-", "1")],
)
def test_a_closed_stream_is_no_crash(ending, status, save):
    printed = shell(f"seqentropy seq {save('a.fa', 'ACGT')} {ending}; echo $?", Path())
    assert status in printed.split()
    assert "Traceback" not in printed


def test_commands_and_options_complete_in_a_shell():
    words = {
        "_SEQENTROPY_COMPLETE": "bash_complete",
        "COMP_WORDS": "seqentropy columns --wei",
        "COMP_CWORD": "2",
    }
    assert (
        subprocess.run(PROGRAM, env=os.environ | words, capture_output=True, text=True).stdout
        == "plain,--weights\n"
    )


@pytest.mark.parametrize(
    "command", ["seq", "window", "mask", "filter", "columns", "codons", "covary", "mse"]
)
def test_text_that_breaks_off_inside_a_character_is_refused(command, run, save):
    save("cut.fa", fasta(*["ACGTTG" * 50] * 400).encode("utf-16")[:-1])
    assert "cut.fa: its text is truncated" in run(command, "cut.fa", status=1).err


@pytest.mark.parametrize(
    ("command", "idle", "enabling"),
    [
        ("tree tennis.csv --target play --algorithm id3", "--min-cases 3", "--algorithm c4.5"),
        ("mse rr.txt --scales 1 --measure permutation", "-r 0.2", "--measure sample"),
        ("mse rr.txt --scales 1", "--classes 4", "--measure dispersion"),
        ("columns globins.sto", "--smooth 1", "--jsd"),
        ("filter pair.fa", "--drop-pair both", "--interleaved"),
    ],
)
def test_an_option_that_does_nothing_is_pointed_out(command, idle, enabling, run, save):
    for name in ("tennis.csv", "globins.sto"):
        save(name, (DATA / name).read_bytes())
    save("rr.txt", "1\n2\n3\n" * 50)
    save("pair.fa", ">r/1\nACGTAC\n>r/2\nACGTAC\n")
    assert f"{idle.split()[0]} has no effect" in run(*f"{command} {idle}".split()).err
    assert "no effect" not in run(*f"{command} {idle} {enabling}".split()).err
    assert "no effect" not in run(*command.split()).err


def test_an_idle_switch_is_named_in_both_its_forms(run):
    assert "--no-header has no effect" in run("columns", DATA / "globins.sto", "--no-header").err
