"""The entry point. A command's module is imported only when it runs, so help comes at once."""

import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence

import click

from seqentropy.version import __version__

COMMANDS = {
    "Sequences": {
        "seq": "Entropy of each record",
        "window": "Entropy in sliding windows, as a table or a track",
        "mask": "Mask low complexity by DUST, SEG or entropy",
        "filter": "Drop reads of low complexity",
    },
    "Alignments": {
        "align": "Align sequences with Kalign",
        "columns": "Entropy and conservation of each column",
        "conserved": "Find conserved stretches, as for primers",
        "trim": "Remove columns by entropy or gaps",
        "diversity": "Nucleotide diversity by group, window or gene",
        "logo": "Draw a sequence logo",
        "codons": "Entropy of each codon, gene by gene",
        "structure": "Put conservation on a PDB or mmCIF model",
        "covary": "Mutual information of pairs of columns",
    },
    "Series": {"mse": "Multiscale entropy of time series or sequences"},
    "Information gain": {
        "text": "Entropy of any text or file",
        "table": "Entropy of each column of a table",
        "gain": "Rank attributes or sites by what they tell of a label",
        "tree": "Learn a decision tree",
        "predict": "Apply a saved tree",
        "discretize": "Cut numbers into bins that suit a label",
    },
}
_STOP_SIGNALS = [
    getattr(signal, f"SIG{name}")
    for name in ("HUP", "QUIT", "TERM", "USR1", "USR2", "XCPU", "ALRM", "VTALRM", "PROF", "PWR")
    if hasattr(signal, f"SIG{name}")
]
"""What terminals, timers and batch systems send. By default, each would leave a partial file."""
_EXAMPLE = "\b\nExample:\n  seqentropy columns family.sto --plot conservation.png"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for commands in COMMANDS.values() for name in commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"seqentropy.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for subject, commands in COMMANDS.items():
            with formatter.section(subject):
                formatter.write_dl([(f"{name:10}", text) for name, text in commands.items()])


@click.group(
    cls=_Commands,
    epilog=_EXAMPLE,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="seqentropy %(version)s")
def cli() -> None:
    """Measure the entropy of sequences, alignments and time series."""


def invoke(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    try:
        return int(cli.main(arguments, "seqentropy", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return 128 + signal.SIGINT


def main() -> None:
    # NumPy would start a thread for every core, for linear algebra that we never do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A shell in Jupyter inherits a backend that may not be installed here, and we only write files.
    os.environ["MPLBACKEND"] = "agg"
    # Imports and batches of records make many objects and few cycles.
    gc.set_threshold(200_000)
    # A closed stdin or stdout gets a stand-in on which use fails, and stderr one that discards.
    for name, flags in [("stdin", os.O_WRONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)]:
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flags), "w"))
    for stop in _STOP_SIGNALS:
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, frame: sys.exit(128 + number))
    try:
        status = invoke()
    except SystemExit as stopped:
        status = int(stopped.code or 0)
    if status > 128:
        os._exit(status)  # the outputs are cleared away, and no kernel is worth waiting for
    gc.freeze()  # or Python would look through every object once more, on its way out
    sys.exit(status)
