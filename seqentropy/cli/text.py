import os

import click

import seqentropy as se
from seqentropy.cli.command import InputFile, Summary, subcommand
from seqentropy.cli.options import common
from seqentropy.errors import InputError, OptionError, plural
from seqentropy.io.outputs import Output
from seqentropy.measures.units import Base, unit_name


class _BareNumber(float):
    """A number on a line of its own, for a shell's variable."""

    formats = ("text",)

    def __str__(self) -> str:
        return f"{self:.6g}"


def _or_stdin(context: click.Context, _: object, files: tuple[str, ...]) -> tuple[str, ...]:
    return files or (("-",) if context.params.get("string") is None else ())


@subcommand("--string 1223334444 --shannon", "report.txt archive.zip")
@click.argument("files", type=InputFile(), nargs=-1, callback=_or_stdin)
@click.option(
    "--string", metavar="TEXT", is_eager=True, help="Measure this text instead of a file."
)
@common.flag("--characters", "Count characters instead of bytes.")
@common.flag("--shannon", "Print only the entropy.")
@common.flag("--metric", "Print only the entropy divided by the length.")
@common.base
@common.table_output
def command(
    files: tuple[str, ...],
    string: str | None,
    characters: bool,
    shannon: bool,
    metric: bool,
    base: Base,
    output: Output,
    format: str | None,
) -> Summary:
    """Measure the entropy of any text or file.

    Bytes are counted as they are stored, line ends included, and nothing is decompressed.
    """
    if shannon + metric + (format is not None) > 1:
        raise OptionError(
            "Choose one of --shannon, --metric and --format. The table has both numbers."
        )
    if string is not None and files:
        raise OptionError("Give --string or files, not both.")
    if string is not None:
        text = string if characters else os.fsencode(string)
        table = se.text_entropy(text, characters=characters, base=base)
    else:
        table = se.TextEntropy.joined(_of_file(file, characters, base) for file in files)
    if not table.length.all():
        raise InputError("the text is empty.", file=table.file[table.length.argmin()] or "--string")
    if shannon or metric:
        se.write(map(_BareNumber, table.entropy if shannon else table.metric), output)
    else:
        se.write(table, output, format=format)
    size = plural(int(table.length.sum()), "character" if characters else "byte")
    return size, f"entropy in {unit_name(base)}"


def _of_file(file: str, characters: bool, base: Base) -> "se.TextEntropy":
    pieces, name = se.stream_text(file, characters=characters), "stdin" if file == "-" else file
    return se.text_entropy(pieces, characters=characters, base=base, file=name)
