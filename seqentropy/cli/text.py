import dataclasses
import os
from typing import Any

import click

from seqentropy._support.arrays import text_array
from seqentropy.cli.command import InputFile, Summary, subcommand
from seqentropy.cli.options import common
from seqentropy.cli.run import Run
from seqentropy.errors import InputError, OptionError, plural
from seqentropy.gain.summaries import TextEntropy, text_entropy
from seqentropy.io.streams import as_text, open_raw, source_name
from seqentropy.io.writers.delimited import write_table
from seqentropy.measures.units import Base, unit_name

_PIECE = 1 << 20


def _or_stdin(
    context: click.Context, _: click.Parameter, files: tuple[str, ...]
) -> tuple[str, ...]:
    return files or (("-",) if context.params.get("string") is None else ())


@subcommand("--string 1223334444 --shannon", "report.txt archive.zip")
@click.argument("files", type=InputFile(), nargs=-1, callback=_or_stdin)
@click.option("--string", metavar="TEXT", is_eager=True, help="Measure this, not a file.")
@common.flag("--characters", "Count characters, not bytes.")
@common.flag("--shannon", "Print the entropy alone.")
@common.flag("--metric", "Print the entropy over the length alone.")
@common.base
@common.table_output
def command(
    run: Run, files: tuple[str, ...], string: str | None, characters: bool, base: Base, **given: Any
) -> Summary:
    """Measure the entropy of any text or file.

    Bytes are counted as they are stored, line ends included, and nothing is decompressed.
    """
    if given["shannon"] and given["metric"]:
        raise OptionError("Choose --shannon or --metric. Without either, the table has both.")
    if string is not None and files:
        raise OptionError("Give --string or files, not both.")
    rows = [_of_file(file, characters, base) for file in files]
    if string is not None:
        rows = [
            text_entropy(
                string if characters else os.fsencode(string), characters=characters, base=base
            )
        ]
    table = TextEntropy.joined(rows)
    if not table.length.all():
        raise InputError(
            f"{table.file[table.length.argmin()] or '--string'}: there is no text: it is empty."
        )
    if given["shannon"] or given["metric"]:
        alone = table.entropy if given["shannon"] else table.metric
        write_table(
            [{"value": alone}], run.outputs[given["output"]].stream, header=False, threads=1
        )
    else:
        run.table([table.to_dict()], given["output"], given["format"])
    return plural(
        int(table.length.sum()), "character" if characters else "byte"
    ), f"entropy in {unit_name(base)}"


def _of_file(file: str, characters: bool, base: Base) -> TextEntropy:
    with open_raw(file) as content:
        stream: Any = (
            as_text(content, source_name(file), newline="").stream if characters else content
        )
        row = text_entropy(
            iter(lambda: stream.read(_PIECE) or None, None), characters=characters, base=base
        )
    return dataclasses.replace(row, file=text_array([source_name(file)]))
